//! One check of a part, with its settings validated.

use crate::wire::Case;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Check {
    pub id: String,
    pub title: String,
    pub weight: f64,
    pub hidden: bool,
    /// Earlier checks of the part, without which this one earns nothing.
    pub needs: Vec<String>,
    pub kind: Kind,
    pub cases: Cases,
    /// For each function, the one in `checks.rs` that answers in its place.
    pub stand_ins: BTreeMap<String, String>,
    /// The function in `checks.rs` that must accept each run.
    pub holds: Option<String>,
    pub tolerance: f64,
    pub silent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Cases {
    pub written: Vec<Case>,
    /// The function in `checks.rs` that makes more.
    pub generator: Option<String>,
}

/// What the answers are held against.
#[derive(Clone, Debug)]
pub enum Kind {
    /// What the cases and `holds` say, and no more.
    Stated,
    Reference,
    Distribution {
        tally: String,
        picture: bool,
    },
    Dialogue {
        snapshot: String,
    },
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
        let own = match &self.kind {
            Kind::Distribution { tally, .. } => vec![tally],
            Kind::Tests(tests) => tests.catches.iter().collect(),
            Kind::Stated | Kind::Reference | Kind::Dialogue { .. } => Vec::new(),
        };
        own.into_iter()
            .chain(&self.cases.generator)
            .chain(&self.holds)
            .chain(self.stand_ins.values())
            .collect()
    }
}
