//! What a package asks of the style of the code.

/// A tool that looks at style, with its settings.
#[derive(Clone, PartialEq)]
pub(crate) enum Linter {
    /// Has the flags that turn lints on and off, such as `-Aclippy::style`. A later one wins.
    Clippy {
        flags: Vec<String>,
    },
    Rustfmt,
}

/// `[lints]`: what each warning costs, and the most that they cost together.
#[derive(Clone)]
pub(crate) struct LintPrice {
    pub linters: Vec<Linter>,
    pub points: f64,
    pub most: f64,
}

impl Linter {
    /// The tool's name, which is also that of its component in rustup.
    pub fn name(&self) -> &'static str {
        match self {
            Linter::Clippy { .. } => "clippy",
            Linter::Rustfmt => "rustfmt",
        }
    }
}
