//! Threads with enough stack for the parser and for deeply nested answers, which both recurse.

use crate::error::{Error, Result};
use std::thread::{Scope, ScopedJoinHandle};

/// The stack that a thread needs to read submissions.
pub const STACK_BYTES: usize = 64 << 20;

fn cannot_start(why: impl std::fmt::Display) -> Error {
    Error::Fault(format!("can't start threads ({why}); free some memory"))
}

/// One result for each item, in their order.
#[cfg(feature = "instructor")]
pub fn on_every_core<T: Sync, U: Send>(
    items: &[T],
    each: impl Fn(&T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    use rayon::prelude::*;
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(cannot_start)?;
    pool.install(|| items.par_iter().with_max_len(1).map(each).collect())
}

pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map_err(cannot_start)
}

/// Does two things side by side. If both fail, the error is that of the first.
pub(crate) fn both<A: Send, B>(
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<B>,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let first = spawn(scope, first)?;
        let second = second();
        Ok((first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, second?))
    })
}
