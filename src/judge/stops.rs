//! Words for each way in which code gives no answer. None holds a count that could differ between runs.

use crate::course::Kata;
use crate::explain::error_help;
use crate::read::Submission;
use crate::repair::draft::{Draft, Rejected};
use crate::result::{Failure, Remark};
use crate::sandbox::Stop;
use crate::text::shortened;
use crate::wire::{BROKEN_BODY, Halt, UNFINISHED};

const MOST_ERRORS: usize = 5;
const LONGEST_MESSAGE: usize = 500;

const ERROR_IN_CHECKS: &str = "This line is in the kata's checks, but the fix is in your code. Does your code have each \
    name that the line uses, with the right signature, and with `pub` where it is needed?";

/// The code that a failure points into.
#[derive(Clone, Copy)]
pub(crate) struct StudentCode<'a> {
    pub submission: &'a Submission,
    pub draft: &'a Draft,
}

/// Why the arguments of a call are not valid.
pub(super) fn why_invalid(objection: &Option<String>) -> &str {
    objection.as_deref().unwrap_or("Even a correct version of that function fails with these arguments.")
}

/// Which of the draft's rejected bodies the call reached, if that is why it stopped.
pub(super) fn broken_body(stop: &Stop) -> Option<usize> {
    let Stop::Halted(Halt::Panicked { message, .. }) = stop else { return None };
    message.strip_prefix(BROKEN_BODY)?.parse().ok()
}

/// Whether a panic with this message is that of a `todo!()` or an `unimplemented!()`.
pub(super) fn is_todo(message: &str) -> bool {
    UNFINISHED.iter().any(|words| message.starts_with(words))
}

/// The compiler's errors about the code, after those about the items that it needs.
pub(super) fn does_not_compile<'a>(
    draft: &'a Draft,
    code: impl IntoIterator<Item = &'a Rejected>,
) -> Failure {
    // The repaired copy has only the student's own files.
    let is_katas = |cause: &Rejected| !draft.repaired.contains_key(&cause.unit.file);
    let mut causes: Vec<&Rejected> = Vec::new();
    for cause in code.into_iter().flat_map(|rejected| draft.causes(rejected)) {
        let own: Vec<&Rejected> =
            if is_katas(cause) { draft.own_code_behind(cause).collect() } else { Vec::new() };
        causes.extend(if own.is_empty() { vec![cause] } else { own });
    }
    let mut failure = Failure::new(Failure::DOES_NOT_COMPILE);
    for cause in &causes {
        let mut errors: Vec<Remark> = draft.true_errors(cause).cloned().collect();
        errors.retain(|error| !failure.remarks.contains(error));
        errors.sort_by_key(|error| error.place.as_ref().map(|place| (place.line, place.column)));
        failure.remarks.extend(errors);
    }
    failure.remarks.truncate(MOST_ERRORS);
    failure.help = error_help::advice(draft, &causes);
    if causes.iter().all(|cause| is_katas(cause)) {
        failure.help.push(ERROR_IN_CHECKS.to_owned());
    }
    failure
}

pub(crate) fn failure(stop: &Stop, kata: &Kata, code: Option<StudentCode>) -> Failure {
    if let Some(code) = code
        && let Some(rejected) = broken_body(stop).and_then(|number| code.draft.rejected.get(number))
    {
        return does_not_compile(code.draft, [rejected]);
    }
    let limits = kata.limits;
    let in_package = kata.package().is_some();
    match stop {
        // The watchdog or the system may stop endless threads first, and both must give one message.
        Stop::Halted(Halt::Panicked { message, .. }) if message.starts_with("failed to spawn thread") => {
            failure(&Stop::Memory, kata, code)
        }
        Stop::Halted(halt) => halted(halt, code),
        Stop::Endless => Failure::new(format!(
            "Your code is still running after {}, which is the time limit.",
            crate::text::counted(limits.call_milliseconds as f64 / 1000.0, "second")
        ))
        .helped("Look for an endless loop: what should make its condition false? If the input is large, your code may just be too slow."),
        Stop::Flood => Failure::new("Your code printed too much, so it was stopped.").helped("Look for an endless loop around a print."),
        Stop::Memory if in_package => Failure::new(format!(
            "Your code used too much memory, so it was stopped. The limit is {} MB, including the files that it writes.",
            limits.memory_megabytes
        ))
        .helped("Look for an endless loop that adds to a list, a string or a file, or that starts threads."),
        Stop::Memory => Failure::new(format!(
            "Your code used too much memory, so it was stopped. The limit is {} MB.",
            limits.memory_megabytes
        ))
        .helped("Look for a list or a string that grows in an endless loop."),
        Stop::Blocked if in_package => Failure::new("Your code is stuck: it waits for something that never happens.").helped(
            "Look for a lock that is still held, a channel whose sender is never dropped, a read of input, or a long `sleep`.",
        ),
        Stop::Blocked => Failure::new("Your code is stuck: it waits for something that never happens.")
            .helped("Is a lock, such as `stdin().lock()`, still held when you read again?"),
        Stop::NoInputLeft => Failure::new("Your program asked for more input than expected.")
            .helped("All the input has been read. Why does your code read again?"),
        Stop::Crashed => Failure::new("Your code crashes the program.")
            .helped("The usual cause is a stack overflow: endless recursion, where a function keeps calling itself."),
        Stop::Forbidden if in_package => {
            Failure::new("Your code tries to start a thread or another program, or to use the network.").helped(
                "No kata allows other programs or the network. Outside a test, threads work only if the kata has `threads = true`.",
            )
        }
        Stop::Forbidden => Failure::new("Your code tries to start a thread or another program, or to use the network.")
            .helped("This exercise does not allow any of these."),
        Stop::TooLarge => Failure::new(format!("Your code's results are too large: more than {} KB.", limits.answer_kilobytes)),
        Stop::Garbled => Failure::new("The grader can't read your code's results.")
            .helped("Either your code writes to a file that the grader has open, or a result is nested more than 2000 levels deep."),
        Stop::NoStandIn { function } => Failure::new(format!("Your code calls `{function}`, so that function must pass first.")).helped(
            "This copy of the course has no solutions to use in its place. Your instructor can grade this part even if that function fails.",
        ),
        Stop::BadCall { function, args, objection } => Failure {
            got: kata.function(function).map(|function| shortened(&kata.names.call(function, args), LONGEST_MESSAGE)),
            ..Failure::new(format!("Your code calls `{function}` with arguments that are not valid. {}", why_invalid(objection)))
        },
    }
}

fn halted(halt: &Halt, code: Option<StudentCode>) -> Failure {
    match halt {
        Halt::Panicked { message, file, line } => {
            let place = code.and_then(|code| code.submission.place(file, *line as usize, 1, None));
            let is_unfinished = is_todo(message);
            let mut failure = Failure::new(if is_unfinished {
                "Your code reaches a `todo!()`."
            } else {
                "Your code panics."
            });
            failure.remarks.push(Remark::at(place, shortened(message, LONGEST_MESSAGE)));
            let source = code.and_then(|code| code.submission.sources.get(file)).map_or("", String::as_str);
            failure.help.extend(crate::explain::panic_help::help(message, source));
            failure
        }
        Halt::Exited { code } => {
            Failure::new(format!("Your code ends the whole program, with exit code {code}."))
                .helped("Return from the function instead.")
        }
        Halt::TooManyCalls { function } => {
            Failure::new(format!("Your code calls `{function}` again and again, and never returns."))
                .helped("What should make the loop's condition false?")
        }
        Halt::Slept => Failure::new("Your code sleeps for more than a minute at a time."),
        Halt::WrongType { wanted } => {
            Failure::new(format!("The check has a value for your code that is not a {wanted}."))
                .helped("This may be a bug in the exercise. Tell your instructor.")
        }
    }
}
