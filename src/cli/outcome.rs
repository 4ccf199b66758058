//! How a command ends when nothing went wrong with the grader.

/// The result of a command. Its number is the exit code.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Good = 0,
    NotYet = 1,
}

impl Outcome {
    pub(crate) fn of(is_good: bool) -> Outcome {
        if is_good { Outcome::Good } else { Outcome::NotYet }
    }
}
