//! A child process under a watchdog. Limits count CPU time, so a busy machine changes no result.

use crate::platform::{self, Child, Confinement, Pipes};
use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

const POLL: Duration = Duration::from_millis(25);

/// Set from another thread, it ends every process of a check.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self, cancelled: bool) {
        self.0.store(cancelled, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[derive(Clone, Copy)]
pub struct Budget {
    /// CPU time between two signs of progress.
    pub step: Duration,
    pub total: Duration,
    pub blocked: Duration,
    pub memory_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    Time,
    Blocked,
    Memory,
    Cancelled,
}

struct Shared {
    child: Mutex<Child>,
    steps: AtomicU64,
    /// Odd while the grader waits for the process. Only then can the process count as blocked.
    waits: AtomicU64,
    overrun: OnceLock<Overrun>,
}

impl Shared {
    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn kill(&self) {
        let mut child = self.child();
        // Once it has been waited for, its id may be another's.
        if matches!(child.try_wait(), Ok(None)) {
            platform::kill(&mut child);
        }
    }
}

pub struct Watched {
    shared: Arc<Shared>,
    _keeps_watchdog: Sender<()>,
}

impl Watched {
    pub fn spawn(
        command: Command,
        confinement: &Confinement,
        budget: Budget,
        cancel: &Cancel,
    ) -> io::Result<(Watched, Pipes)> {
        let (child, pipes) = platform::spawn(command, confinement)?;
        let shared =
            Shared { child: Mutex::new(child), steps: 0.into(), waits: 0.into(), overrun: OnceLock::new() };
        let (sender, ended) = mpsc::channel();
        let watched = Watched { shared: Arc::new(shared), _keeps_watchdog: sender };
        let (shared, cancel) = (watched.shared.clone(), cancel.clone());
        std::thread::Builder::new().spawn(move || {
            if let Some(overrun) = watch(&shared, budget, &cancel, &ended) {
                let _ = shared.overrun.set(overrun);
                shared.kill();
            }
        })?;
        Ok((watched, pipes))
    }

    pub fn has_overrun(&self) -> bool {
        self.shared.overrun.get().is_some()
    }

    pub fn note_progress(&self) {
        self.shared.steps.fetch_add(1, Relaxed);
    }

    /// Does something that blocks until the process acts.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.shared.waits.fetch_add(1, Relaxed);
        let result = wait();
        self.shared.waits.fetch_add(1, Relaxed);
        result
    }

    /// Waits for a process that has closed its pipes. It may still run, so the watchdog stays on.
    pub fn finish(&self) -> io::Result<Result<ExitStatus, Overrun>> {
        let mut pause = Duration::from_micros(100);
        self.waiting(|| {
            loop {
                if let Some(status) = self.shared.child().try_wait()? {
                    return Ok(self.shared.overrun.get().map_or(Ok(status), |overrun| Err(*overrun)));
                }
                std::thread::sleep(pause);
                pause = POLL.min(pause + pause / 4);
            }
        })
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.shared.kill();
        let _ = self.shared.child().wait();
    }
}

fn watch(shared: &Shared, budget: Budget, cancel: &Cancel, ended: &Receiver<()>) -> Option<Overrun> {
    let pid = Pid::from_u32(shared.child().id());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
    let mut system: Option<System> = None;
    let (mut step, mut last) = ((0, Duration::ZERO), (0, Duration::ZERO));
    let (mut blocked, mut ever_blocked) = (Duration::ZERO, Duration::ZERO);
    // Blocked time is counted in sightings, so that it stands still while the grader itself is held up.
    while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        if cancel.is_set() {
            return Some(Overrun::Cancelled);
        }
        let (steps, waits) = (shared.steps.load(Relaxed), shared.waits.load(Relaxed));
        if waits % 2 == 0 && waits == last.0 {
            continue;
        }
        system = system.or_else(|| System::new().ok());
        let Some(system) = &mut system else { continue };
        let _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
        let Some(process) = system.process(pid) else { continue };
        let cpu = Duration::from_millis(process.accumulated_cpu_time());
        if steps != step.0 {
            step = (steps, cpu);
        }
        let is_still = waits % 2 == 1 && last.1 == cpu;
        let still =
            if is_still { POLL * platform::blockedness(process.status()) / 100 } else { Duration::ZERO };
        blocked = if is_still && last.0 == waits { blocked + still } else { Duration::ZERO };
        ever_blocked += still;
        last = (waits, cpu);
        let out_of_time = cpu.saturating_sub(step.1) > budget.step || cpu > budget.total;
        // Code that grows without end may meet either limit first, and must get one message.
        let most_memory = if out_of_time { budget.memory_bytes / 16 } else { budget.memory_bytes };
        if process.memory() > most_memory {
            return Some(Overrun::Memory);
        } else if out_of_time {
            return Some(Overrun::Time);
        } else if blocked > budget.blocked || ever_blocked > budget.blocked * 10 {
            return Some(Overrun::Blocked);
        }
    }
    None
}
