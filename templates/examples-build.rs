//! Copies your code to where `tests.rs` can include it. You need not change this file.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let copies = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    copy_code(Path::new("."), Path::new(&copies))
}

fn copy_code(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "target" {
            continue;
        }
        if entry.file_type()?.is_dir() {
            copy_code(&entry.path(), &to.join(name))?;
        } else if name.ends_with(".rs") {
            let code = String::from_utf8_lossy(&fs::read(entry.path())?).into_owned();
            let lines: Vec<String> = code.trim_start_matches('\u{feff}').lines().map(includable).collect();
            fs::write(to.join(name), lines.join("\n"))?;
        } else if entry.file_type()?.is_file() {
            // Your code may read it with `include_str!`.
            fs::write(to.join(name), fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

/// `include!` refuses the comments and attributes that are about a whole file. This makes them ordinary ones.
fn includable(line: &str) -> String {
    if ["//!", "/*!", "#!["].iter().any(|start| line.trim_start().starts_with(start)) {
        return line.replacen('!', " ", 1);
    }
    line.to_owned()
}
