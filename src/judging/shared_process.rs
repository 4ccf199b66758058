//! One process for several parts of a submission, since starting one costs as much as most parts do.
//!
//! A part must get the result that it would get in a process of its own. So a process is shared only by code that has
//! no place to keep a value between calls, and a part that fails after another is judged again in a new process.

use super::judge::Judge;
use super::verdict::Judged;
use crate::course::GIVEN;
use crate::course::plan::PartPlan;
use crate::run::{Probe, ProbeBinary};
use crate::syntax;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// Without these words, code keeps no value between calls. A hash collection's order depends on how many came before it.
const MAY_KEEP_STATE: [&str; 9] =
    ["static", "unsafe", "extern", "global_asm", "include", "set_hook", "take_hook", "HashMap", "HashSet"];
/// Its values depend on that too. Given code may name it, as the way to get a seed when the grader has set none.
const HASH_KEYS: &str = "RandomState";
/// A shared process is then ended, so that code which never returns does not run to its limit twice.
const LONGEST_LIFE: Duration = Duration::from_millis(400);

/// Holds the process between two parts.
pub(crate) struct SharedProcess {
    program: ProbeBinary,
    /// The process of the last part, if that has passed.
    idle: Mutex<Option<Probe>>,
}

impl SharedProcess {
    /// `None` if one part could leave a value behind for the next.
    pub fn of(judge: Judge) -> Option<SharedProcess> {
        let given = judge.kata.trusted(GIVEN).unwrap_or_default();
        let may_keep_state =
            |text: &String| syntax::has_word(text, &MAY_KEEP_STATE) || syntax::has_word(text, &[HASH_KEYS]);
        if judge.kata.is_package()
            || syntax::has_word(given, &MAY_KEEP_STATE)
            || judge.code.draft.working.values().any(may_keep_state)
        {
            return None;
        }
        let cancel = judge.program.cancel.or_after(LONGEST_LIFE);
        Some(SharedProcess {
            program: ProbeBinary { cancel, ..judge.program.clone() },
            idle: Mutex::default(),
        })
    }

    /// `None` if the part must be judged in a process of its own.
    pub fn judge(&self, judge: Judge, plan: &PartPlan, sound: &BTreeSet<String>) -> Option<Judged> {
        if self.program.cancel.is_set() {
            return None;
        }
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let follows_another_part = idle.is_some();
        let judged = Judge { program: &self.program, ..judge }.part_in(&mut idle, plan, sound, &[]).ok()?;
        // A process that was cancelled may have spoiled a verdict.
        if self.program.cancel.is_set() {
            return None;
        }
        // The earlier part may be the cause, as when it has leaked memory.
        if follows_another_part && !judged.behaviour.passes() {
            return None;
        }
        Some(judged)
    }
}
