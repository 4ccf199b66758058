//! Two modules that a release made public, and whose code has moved since. Nothing in the grader uses them.

pub mod repair {
    pub use crate::build::compiler_repairs::Mend;
    pub use crate::build::draft::{Draft, Rejected, Repair};
    pub use crate::build::repairs::repair;
    pub use crate::build::unit::Unit;
}

pub mod judge {
    pub use crate::judging::{
        ANSWERS_FILE, Behaviour, Blocker, Finding, Symptoms, Verdict, blocker, tests_of,
    };
    pub use crate::pipeline::key::Key;

    use crate::build::TestFunction;
    use crate::build::draft::Draft;
    use crate::course::{Kata, KnownMistake, Part};
    use crate::error::Result;
    use crate::judging::{self, Judge, StudentCode};
    use crate::read::Submission;
    use crate::run::Program;
    use std::collections::BTreeSet;

    /// One submission's probe, and all that is needed to judge it.
    #[derive(Clone, Copy)]
    pub struct Hearing<'a> {
        pub key: &'a Key<'a>,
        pub submission: &'a Submission,
        pub program: &'a Program,
        pub seed: u64,
    }

    impl Hearing<'_> {
        pub fn judge(
            &self,
            part: &Part,
            sound: &BTreeSet<String>,
            tests: &[TestFunction],
        ) -> Result<Behaviour> {
            let judge = Judge {
                kata: self.key.kata,
                programs: self.key.programs()?,
                answers: &*self.key.answers(self.seed)?,
                seed: self.seed,
                code: StudentCode {
                    submission: self.submission,
                    draft: &Draft::of(self.submission.sources.clone()),
                },
                program: self.program,
                built: None,
                permissions: &self.key.programs()?.permissions,
                wording: None,
            };
            Ok(judge.part(self.key.plan()?.part(&part.id)?, sound, tests)?.behaviour)
        }
    }

    /// Notes on code that does not compile and is no part's own.
    pub fn left_out(kata: &Kata, draft: &Draft) -> Vec<String> {
        judging::notes_on_unused_code(kata, draft, &BTreeSet::new())
    }

    pub fn recognise<'a>(kata: &'a Kata, part: &str, symptoms: &Symptoms) -> Option<&'a KnownMistake> {
        judging::recognise(&kata.mistakes, part, symptoms)
    }
}
