//! What `kata watch` shows above its report: the welcome, and what became of edits in `skeleton/`.

use super::context::Context;
use super::{greetings, output};
use std::time::{Duration, Instant};

const LOOK_EVERY: Duration = Duration::from_millis(300);

/// A message that stays on the screen for one check.
pub(super) struct Notice {
    text: String,
    /// Whether no check has started since the text came.
    is_new: bool,
    last_look: Instant,
}

impl Notice {
    pub(super) fn at_start(context: &Context) -> Notice {
        let mut lines = Vec::from_iter(greetings::welcome(context).map(str::to_owned));
        lines.extend(context.take_skeleton_messages());
        Notice { text: lines.join("\n"), is_new: true, last_look: Instant::now() }
    }

    /// Copies new edits from `skeleton/`. Returns whether the text has changed.
    pub(super) fn look_for_edits(&mut self, context: &Context) -> bool {
        if self.last_look.elapsed() < LOOK_EVERY {
            return false;
        }
        self.last_look = Instant::now();
        let text = match context.copy_skeleton_edits() {
            Ok(messages) => messages.join("\n"),
            Err(error) => error.to_string(),
        };
        if text.is_empty() {
            return false;
        }
        self.is_new = true;
        let has_changed = text != self.text;
        self.text = text;
        has_changed
    }

    pub(super) fn check_starts(&mut self) {
        if !self.is_new {
            self.text.clear();
        }
        self.is_new = false;
    }

    /// The lines to show, with an empty one after them. Nothing, if there is no message.
    pub(super) fn lines(&self) -> String {
        if self.text.is_empty() {
            return String::new();
        }
        output::fitted(&self.text) + "\n\n"
    }
}
