//! What the read stage had to guess. A class's row is held for it, and CI shows it beside the score.

/// A reason why the files that were read may not be the work that the student meant.
#[derive(Clone, PartialEq)]
pub(crate) enum ReadDoubt {
    /// Other files may hold the work too.
    Code {
        rivals: Vec<String>,
        graded: String,
    },
    WriteUp {
        rivals: Vec<String>,
        used: String,
    },
    /// The code has none of the kata's functions and types.
    OtherAssignment {
        graded: String,
    },
    /// The code is as it was handed out, and these files may hold the work or say where it is.
    BesideSkeleton {
        files: Vec<String>,
    },
    /// The work uses something that the student has written in a file of which the kata's own copy counts.
    InGivenFile {
        name: String,
        file: String,
    },
}

impl std::fmt::Display for ReadDoubt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            ReadDoubt::Code { rivals, graded } => write!(f, "{} (graded: {graded})", rivals.join(", ")),
            ReadDoubt::WriteUp { rivals, used } => {
                write!(f, "{} (the write-up is {used})", rivals.join(", "))
            }
            ReadDoubt::InGivenFile { name, file } => {
                write!(
                    f,
                    "your own `{name}` was not used, because the kata's copy of {file} is always graded"
                )
            }
            ReadDoubt::BesideSkeleton { files } => {
                write!(f, "the code is as it was handed out, and nothing in {} is graded", files.join(" or "))
            }
            ReadDoubt::OtherAssignment { graded } => {
                write!(f, "{graded} looks like another assignment's code")
            }
        }
    }
}
