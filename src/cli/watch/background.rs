//! A check on a thread of its own, so that keys and saves are noticed while it runs.

use crate::compiler::Builder;
use crate::error::{Error, Result};
use crate::judge::STACK_BYTES;
use crate::result::Grade;
use std::thread::{Scope, ScopedJoinHandle};

/// Runs one check at a time.
pub(super) struct Background<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    builder: &'env Builder,
    running: Option<ScopedJoinHandle<'scope, Result<Grade>>>,
}

impl<'scope, 'env> Background<'scope, 'env> {
    pub(super) fn new(scope: &'scope Scope<'scope, 'env>, builder: &'env Builder) -> Self {
        Background { scope, builder, running: None }
    }

    pub(super) fn start(&mut self, check: impl FnOnce() -> Result<Grade> + Send + 'scope) {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        self.running = thread.spawn_scoped(self.scope, check).ok();
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Cancels the running check, if there is one, and waits for it to end.
    pub(super) fn cancel(&mut self) {
        let Some(thread) = self.running.take() else { return };
        self.builder.cancel.set(true);
        let _ = thread.join();
        self.builder.cancel.set(false);
    }

    /// The result of the check, once, if it has ended.
    pub(super) fn take_result(&mut self) -> Option<Result<Grade>> {
        let thread = self.running.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(Error::bug())))
    }
}
