//! One process for several parts of a submission, since starting one costs as much as most parts do.
//!
//! A part must get the result that it would get in a process of its own. So a process is shared only by code that can
//! keep nothing from one call to the next, and only while each part passes.

use super::stops::StudentCode;
use crate::course::{GIVEN, Kata};
use crate::run::Probe;
use crate::syntax;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Without these words, code keeps nothing between calls. A hash collection's order depends on how many came before it.
const MAY_KEEP_STATE: [&str; 9] =
    ["static", "unsafe", "extern", "global_asm", "include", "set_hook", "take_hook", "HashMap", "HashSet"];
/// Given code may use this to make a seed, which it never does in a probe.
const HASH_KEYS: &str = "RandomState";
/// The time of the earlier parts counts toward a part's limit, so they may take only this share of it.
const SHARE_OF_TIME: u32 = 50;

/// Holds the process between two parts.
pub(crate) struct SharedProcess {
    idle: Mutex<Option<Probe>>,
    /// From then on, each part gets a new process.
    end: Instant,
}

impl SharedProcess {
    /// `None` if one part could leave something behind for the next.
    pub fn for_code(kata: &Kata, code: StudentCode) -> Option<SharedProcess> {
        let given = kata.trusted(GIVEN).unwrap_or_default();
        let may_keep_state =
            |text: &String| syntax::has_word(text, &MAY_KEEP_STATE) || syntax::has_word(text, &[HASH_KEYS]);
        if kata.is_package()
            || syntax::has_word(given, &MAY_KEEP_STATE)
            || code.draft.working.values().any(may_keep_state)
        {
            return None;
        }
        let time = Duration::from_secs(kata.limits.part_seconds.into()) / SHARE_OF_TIME;
        Some(SharedProcess { idle: Mutex::default(), end: Instant::now() + time })
    }

    pub(super) fn take(&self) -> Option<Probe> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).take();
        idle.filter(|_| Instant::now() < self.end)
    }

    /// Keeps the process of a part that has passed.
    pub(super) fn keep(&self, probe: Probe) {
        *self.idle.lock().unwrap_or_else(PoisonError::into_inner) = Some(probe);
    }
}
