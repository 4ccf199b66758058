//! `kata completions`.

use super::{Outcome, output};

/// Prints the script that completes `command` in this shell.
pub(super) fn run(shell: clap_complete::Shell, mut command: clap::Command) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "kata", &mut script);
    output::print_data(&script);
    Outcome::Good
}
