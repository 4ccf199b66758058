//! Words for each way in which a call gives no answer. None holds a count that could differ between runs.

use crate::course::Kata;
use crate::read::Submission;
use crate::result::{Failure, Remark};
use crate::run::Stop;
use crate::syntax::literal;
use crate::text::shortened;
use crate::wire::Halt;

const PANIC_HELP: [(&str, &str); 7] = [
    ("index out of bounds", "A list's indices run from 0 to one less than its length."),
    ("subtract with overflow", "An unsigned number can't go below 0."),
    ("with overflow", "The result does not fit the number's type."),
    ("divide by zero", "Make sure that the divisor can't be 0."),
    (
        "Error { kind: Invalid",
        "The text is not a number of that type. A line that was read ends in a newline, as in \"1\\n\", and some types have no negative numbers.",
    ),
    ("empty range", "A range to draw from needs at least one number: `1..1` has none, and `1..=1` has one."),
    ("PermissionDenied", "Code under test can't open files."),
];

pub fn failure(stop: &Stop, kata: &Kata, submission: Option<&Submission>) -> Failure {
    let limits = kata.limits;
    let (reason, help) = match stop {
        Stop::Halted(Halt::Panicked { message, file, line }) => {
            let place = submission.and_then(|submission| submission.place(file, *line as usize, 1, None));
            let is_unfinished = message.starts_with("not yet implemented");
            let reason = if is_unfinished { "It reaches a `todo!()`." } else { "It panics." };
            let help = PANIC_HELP
                .iter()
                .find(|(sign, _)| message.contains(sign))
                .map(|(_, help)| (*help).to_owned());
            let remarks = vec![Remark::at(place, shortened(message, 500))];
            return Failure { remarks, help: Vec::from_iter(help), ..Failure::new(reason) };
        }
        Stop::Halted(Halt::Exited { code }) => {
            (format!("It ends the whole program, with exit code {code}."), "Return to the caller instead.")
        }
        Stop::Halted(Halt::TooManyCalls { function }) => (
            format!("It calls `{function}` again and again, and never returns."),
            "What should make the loop's condition false?",
        ),
        Stop::Halted(Halt::Slept) => ("It sleeps for more than a minute at a time.".to_owned(), ""),
        Stop::Endless => (
            format!(
                "It does not return: it was stopped at the time limit, {} ms of computing.",
                limits.call_milliseconds
            ),
            "Look for an endless loop. What should make its condition false, and does that happen for this call?",
        ),
        Stop::Flood => {
            ("It prints without end, and was stopped.".to_owned(), "Look for an endless loop around a print.")
        }
        Stop::Memory => (
            format!(
                "It takes more and more memory, and was stopped. The limit is {} MB.",
                limits.memory_megabytes
            ),
            "Look for a list or a string that grows in an endless loop.",
        ),
        Stop::Blocked => (
            "It waits for something that never comes.".to_owned(),
            "Is a lock, such as `stdin().lock()`, still held when you read again?",
        ),
        Stop::NoInputLeft => (
            "It waits for input, and there is no more to type.".to_owned(),
            "It should have returned by now. Why does it read again?",
        ),
        Stop::Crashed => (
            "It crashes the program.".to_owned(),
            "The usual cause is a stack overflow: endless recursion, where a function calls itself without end.",
        ),
        Stop::Forbidden => (
            "It tries to start a thread or another program, or to use the network.".to_owned(),
            "The katas allow none of these.",
        ),
        Stop::TooLarge => {
            (format!("Its answers are far too large: more than {} KB.", limits.answer_kilobytes), "")
        }
        Stop::Halted(Halt::WrongType { wanted }) => (
            format!("The kata has a value for it that is not a {wanted}."),
            "If your code is ordinary Rust, tell your instructor.",
        ),
        Stop::Garbled => (
            "Its answers can't be read.".to_owned(),
            "Either it writes into the grader's channel, or an answer is nested more than 2000 deep.",
        ),
        Stop::NoStandIn { function } => (
            format!("It waits for `{function}`, which it calls."),
            "This copy of the course holds no solutions, so that function must pass first. The instructor's grading does not wait.",
        ),
        Stop::BadCall { function, args, why } => {
            let call = kata.function(function).map(|function| shortened(&literal::call(function, args), 500));
            return Failure {
                got: call,
                ..Failure::new(format!("It gives `{function}` arguments that are not valid. {why}"))
            };
        }
    };
    Failure { help: Vec::from_iter((!help.is_empty()).then(|| help.to_owned())), ..Failure::new(reason) }
}
