//! Finds the place in the student's code of a crash, and of a call that the sandbox has ended.

use crate::course::CheckId;
use crate::error::Result;
use crate::judge::reach::TestedCode;
use crate::judge::{Finding, Judge, panics, stops};
use crate::result::{Failure, Remark};
use crate::sandbox::Stop;
use crate::syntax::{self, span};
use crate::text::joined;
use crate::trace::calls::recursion;
use crate::trace::{Detail, Rerun, Traced};

const MOST_RERUNS: usize = 12;

/// The words of code that the sandbox may refuse, and what that code does. A test may start threads, so those come last.
const FORBIDDEN: [(&str, &str); 6] = [
    ("Command", "this starts another program"),
    ("TcpStream", "this uses the network"),
    ("TcpListener", "this uses the network"),
    ("UdpSocket", "this uses the network"),
    ("spawn", "this starts a thread"),
    ("scope", "this starts a thread"),
];

pub(super) fn forbidden_line(judge: &Judge, finding: &Finding, tested: &TestedCode) -> Option<Failure> {
    for (word, message) in FORBIDDEN {
        for (file, text) in &judge.submission.sources {
            let is_imported = |token: &ra_ap_syntax::SyntaxToken| {
                token.parent_ancestors().any(|it| it.kind() == ra_ap_syntax::SyntaxKind::USE)
            };
            let uses = syntax::tokens(&syntax::parse(text))
                .filter(|token| token.text() == word && !is_imported(token));
            let mut places = uses.filter_map(|it| {
                judge.submission.place_at(file, text, span(it.text_range()).start, word.len())
            });
            if let Some(place) = places.find(|place| tested.contains(place)) {
                return Some(Failure {
                    remarks: vec![Remark::at(Some(place), message)],
                    ..finding.failure.clone()
                });
            }
        }
    }
    None
}

/// The failures of the calls that crashed, with a panic or the functions of a recursion as their cause.
pub(super) fn causes(judge: &Judge, all: &[Rerun]) -> Result<Vec<(CheckId, Failure)>> {
    let mut explained = Vec::new();
    let mut overflows = Vec::new();
    for rerun in all.iter().filter(|rerun| rerun.finding.stop == Some(Stop::Crashed)).take(MOST_RERUNS) {
        let printed =
            if rerun.is_whole_program() { Vec::new() } else { panics::printed(&rerun.error_output()?) };
        let Some(panic) = printed.into_iter().next() else {
            overflows.push(rerun);
            continue;
        };
        let Failure { reason, remarks, mut help, .. } =
            stops::failure(&Stop::Halted(panic), judge.kata, Some(judge.code()));
        help.push("After that, a `drop` panics too, which ends the whole program.".to_owned());
        explained.push((rerun.id(), Failure { reason, remarks, help, ..rerun.finding.failure.clone() }));
    }
    let Some(traced) = Traced::build(judge, &overflows, Detail::DeepCalls, Vec::new())? else {
        return Ok(explained);
    };
    for rerun in overflows {
        let functions = recursion(rerun.run(&traced)?.notes, &traced.sites);
        let Some(first) = functions.first() else { continue };
        let names =
            joined(functions.iter().flat_map(|site| &site.function).map(|name| format!("`{name}`")), " and ");
        let calls = if functions.len() == 1 { "calls itself" } else { "call each other" };
        let place = judge.submission.place(&first.file, first.line, 1, None);
        let failure = Failure {
            remarks: vec![Remark::at(place, format!("{names} {calls} again and again"))],
            help: vec!["This is a stack overflow, from a recursion that is endless or too deep. What should make it stop?".to_owned()],
            ..rerun.finding.failure.clone()
        };
        explained.push((rerun.id(), failure));
    }
    Ok(explained)
}
