//! One check of a part, with its settings validated.

use crate::wire::Case;
use std::collections::BTreeMap;

/// One `[[part.check]]`: some cases, and a way to judge the answers to them.
#[derive(Clone, Debug)]
pub struct Check {
    pub id: String,
    pub title: String,
    pub weight: f64,
    pub hidden: bool,
    /// Earlier checks of the part, without which this one earns nothing.
    pub needs: Vec<String>,
    pub kind: CheckKind,
    pub cases: Cases,
    /// For each function, the one in `checks.rs` that answers in its place.
    pub stand_ins: BTreeMap<String, String>,
    /// The function in `checks.rs` that must accept each run.
    pub holds: Option<String>,
    pub tolerance: f64,
    pub silent: bool,
}

/// The inputs that a check tries.
#[derive(Clone, Debug, Default)]
pub struct Cases {
    pub written: Vec<Case>,
    /// The function in `checks.rs` that makes more.
    pub generator: Option<String>,
}

/// What a check compares the answers with.
#[derive(Clone, Debug)]
pub enum CheckKind {
    /// What the cases and `holds` say, and no more.
    Stated,
    /// The answers of the reference solution.
    Reference,
    /// How often each outcome comes from the reference, as counted by the function `tally`.
    Distribution { tally: String, picture: bool },
    /// The recorded input and output of a whole run.
    Dialogue { snapshot: String },
    /// Wrong functions that the student's own tests must catch.
    Tests(Tests),
}

/// The student's tests must fail on each of these wrong functions in `checks.rs`.
#[derive(Clone, Debug)]
pub struct Tests {
    pub catches: Vec<String>,
}

impl Check {
    /// Every function in `checks.rs` that the check names.
    pub fn hooks(&self) -> Vec<&String> {
        let mut hooks = match &self.kind {
            CheckKind::Distribution { tally, .. } => vec![tally],
            CheckKind::Tests(tests) => tests.catches.iter().collect(),
            CheckKind::Stated | CheckKind::Reference | CheckKind::Dialogue { .. } => Vec::new(),
        };
        hooks.extend(&self.cases.generator);
        hooks.extend(&self.holds);
        hooks.extend(self.stand_ins.values());
        hooks
    }
}
