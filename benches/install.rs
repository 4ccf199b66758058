//! The first build, against `cargo install rustlings`: `cargo bench --profile dev --bench install [-- run]`.
//! With `run`, it times only a plain `cargo run`.
//!
//! Each build starts from nothing, in a fresh clone of the last commit. Downloads are not timed.

#[allow(dead_code)]
mod support;

use std::path::Path;
use std::process::Command;
use support::seconds;
use tempfile::TempDir;

const INSTALL: &str = "install --locked --path . --root installed";

fn cargo(folder: &Path, arguments: &str) -> f64 {
    let mut cargo = Command::new("cargo");
    cargo.args(arguments.split(' ')).current_dir(folder);
    seconds(cargo.env_remove("CARGO_TARGET_DIR").env("KATA_CACHE", folder.join("cache")), &[0])
}

fn rustlings() -> f64 {
    cargo(TempDir::new().expect("a temporary folder").path(), "install rustlings --root .")
}

fn fresh_clone() -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    seconds(Command::new("git").args(["clone", env!("CARGO_MANIFEST_DIR")]).arg(folder.path()), &[0]);
    cargo(folder.path(), "fetch --locked");
    folder
}

fn main() {
    // The first one downloads its crates.
    rustlings();
    let usual = rustlings();
    let report = |what: &str, took: f64| println!("{what:60} {took:4.0} s, ratio {:.2}", took / usual);
    report("cargo install rustlings", usual);
    for features in ["", " --no-default-features"] {
        let clone = fresh_clone();
        let build = cargo(clone.path(), &format!("build{features}"));
        report(&format!("cargo run{features}, until kata starts"), build);
        report("  and until its first report", build + cargo(clone.path(), &format!("run{features}")));
        if std::env::args().any(|argument| argument == "run") {
            return;
        }
        report(
            &format!("cargo install{features}"),
            cargo(fresh_clone().path(), &format!("{INSTALL}{features}")),
        );
    }
}
