//! Where a package's tests are, and what their ids are.

use super::package::{LIBRARY, PROGRAM};
use crate::syntax::Sources;

/// What the id of a doc test starts with.
pub(crate) const DOC_PREFIX: &str = "doc::";

/// A crate that `cargo test` would build.
#[derive(Clone)]
pub(crate) struct TestCrate {
    pub root: String,
    /// What the ids of its tests start with. The test's path in the crate follows.
    pub prefix: String,
}

impl TestCrate {
    /// Whether its tests are inside the student's own files.
    pub fn is_inside(&self) -> bool {
        self.root == LIBRARY || self.root == PROGRAM
    }
}

/// The library, the program, and one crate for each file in `tests/`.
pub(crate) fn test_crates(sources: &Sources) -> Vec<TestCrate> {
    let mut crates = Vec::new();
    for root in sources.keys() {
        let prefix = match root.split('/').collect::<Vec<_>>()[..] {
            ["src", "main.rs"] if sources.contains_key(LIBRARY) => "main::".to_owned(),
            ["src", "lib.rs" | "main.rs"] => String::new(),
            ["tests", file] => format!("{}::", file.trim_end_matches(".rs")),
            ["tests", folder, "main.rs"] => format!("{folder}::"),
            _ => continue,
        };
        crates.push(TestCrate { root: root.clone(), prefix });
    }
    crates
}
