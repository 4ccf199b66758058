//! A child process under a watchdog. Limits count CPU time, so a busy machine changes no result.

use super::platform::{self, Child, Confinement, MayStart, Pipes, Role};
use super::scratch::Scratch;
use super::watchdog::{self, Alarm, Budget, Overrun, POLL, Poll, Usage, Watchdog};
use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// A flag that ends every process of a check when another thread sets it.
#[derive(Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Cancel {
    pub fn set(&self, cancelled: bool) {
        self.flag.store(cancelled, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.flag.load(Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// A flag that is set when this one is, and also once that time has passed.
    pub(crate) fn or_after(&self, time: Duration) -> Cancel {
        Cancel { flag: self.flag.clone(), deadline: Some(Instant::now() + time) }
    }
}

/// What the grader's thread and the watchdog's both see.
struct Shared {
    child: Mutex<Child>,
    steps: AtomicU64,
    /// Odd while the grader waits for the process. Only then can the process count as blocked.
    waits: AtomicU64,
    alarm: OnceLock<Alarm>,
    /// It is taken away, and so removed, as soon as the process has ended.
    scratch: Mutex<Option<Scratch>>,
}

impl Shared {
    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scratch(&self) -> MutexGuard<'_, Option<Scratch>> {
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn kill(&self) {
        let mut child = self.child();
        // Once it has been waited for, its id may be another's.
        if matches!(child.try_wait(), Ok(None)) {
            platform::kill(&mut child);
        }
    }
}

/// A running process that is ended when it passes a limit, or when this is dropped.
pub struct Watched {
    shared: Arc<Shared>,
    /// The watchdog's thread stops when this is dropped.
    _keeps_watchdog: Sender<()>,
}

impl Watched {
    /// `scratch` is the folder that the process runs in, if that is to be measured, and removed at its end.
    pub fn spawn(
        command: Command,
        confinement: &Confinement,
        scratch: Option<Scratch>,
        budget: Budget,
        cancel: &Cancel,
    ) -> io::Result<(Watched, Pipes)> {
        let watchdog = Watchdog::new(budget, watchdog::wall_limit(budget));
        Watched::spawn_under(watchdog, command, confinement, scratch, cancel)
    }

    fn spawn_under(
        watchdog: Watchdog,
        command: Command,
        confinement: &Confinement,
        scratch: Option<Scratch>,
        cancel: &Cancel,
    ) -> io::Result<(Watched, Pipes)> {
        let (child, pipes) = platform::spawn(command, confinement)?;
        let shared = Shared {
            child: Mutex::new(child),
            steps: 0.into(),
            waits: 0.into(),
            alarm: OnceLock::new(),
            scratch: Mutex::new(scratch),
        };
        let (sender, ended) = mpsc::channel();
        let watched = Watched { shared: Arc::new(shared), _keeps_watchdog: sender };
        let shared = watched.shared.clone();
        let cancel = cancel.clone();
        // A kata with a short time limit needs its first poll well before that limit.
        let longest_delay = watchdog.step_limit() / 10;
        let delay = time_before_polls(confinement).min(longest_delay);
        let first_poll = Instant::now() + delay;
        let may_start = confinement.may_start;
        std::thread::Builder::new().spawn(move || {
            if let Some(alarm) = watch(&shared, watchdog, may_start, first_poll, &cancel, &ended) {
                let _ = shared.alarm.set(alarm);
                shared.kill();
            }
        })?;
        Ok((watched, pipes))
    }

    pub fn has_overrun(&self) -> bool {
        self.shared.alarm.get().is_some()
    }

    /// The most memory that the process has held so far, in bytes. `None` if the system does not tell.
    pub(super) fn peak_memory(&self) -> Option<u64> {
        platform::peak_memory(self.shared.child().id())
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
    ///
    /// If the wall clock ended it, the error is [`io::ErrorKind::TimedOut`].
    pub fn finish(&self) -> io::Result<Result<ExitStatus, Overrun>> {
        let status = self.waiting(|| self.wait_for_exit())?;
        match self.shared.alarm.get() {
            None => Ok(Ok(status)),
            Some(Alarm::Overrun(overrun)) => Ok(Err(*overrun)),
            Some(Alarm::WallClock(waited)) => {
                let seconds = waited.as_secs();
                let why = format!(
                    "it gave no answer in {seconds} seconds: it is stuck, or the machine is too busy"
                );
                Err(io::Error::new(io::ErrorKind::TimedOut, why))
            }
        }
    }

    /// Kills the process, and leaves the wait for it to another thread. The system takes a while to clear up after a compiler.
    pub fn end_without_waiting(self) {
        self.shared.kill();
        // If no thread can be started, the process is dropped here.
        let _ = std::thread::Builder::new().spawn(move || drop(self));
    }

    /// The start of a file in the folder of a process that has ended. See [`Scratch::read`].
    pub(super) fn read_file(&self, name: &str, most_bytes: u64) -> Option<Vec<u8>> {
        self.shared.scratch().as_ref()?.read(name, most_bytes)
    }

    /// Polls until the process has ended. A blocking wait would hold the lock that the watchdog needs to end it.
    fn wait_for_exit(&self) -> io::Result<ExitStatus> {
        let mut pause = Duration::from_micros(100);
        loop {
            if let Some(status) = self.shared.child().try_wait()? {
                return Ok(status);
            }
            std::thread::sleep(pause);
            pause = POLL.min(pause + pause / 4);
        }
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.shared.kill();
        let _ = self.shared.child().wait();
        // The watchdog's thread may not get to drop its share before the grader exits.
        drop(self.shared.scratch().take());
    }
}

/// A poll takes time too, so the first one waits until most processes of a kind have ended.
///
/// Where only polls enforce the memory limit, there is no wait: a program could pass the limit during it.
fn time_before_polls(confinement: &Confinement) -> Duration {
    match confinement.role {
        Role::Compiler => Duration::from_millis(300),
        Role::Program if confinement.system_limits_memory() => Duration::from_millis(60),
        Role::Program => Duration::ZERO,
        Role::Service => Duration::from_secs(1),
    }
}

/// Polls the process until it must be ended. `None` if the grader is done with it before that.
///
/// Resource limits can't do this: they are missing on some systems, and know nothing of one call's time or of blocking.
fn watch(
    shared: &Shared,
    mut watchdog: Watchdog,
    may_start: MayStart,
    first_poll: Instant,
    cancel: &Cancel,
    ended: &Receiver<()>,
) -> Option<Alarm> {
    let id = shared.child().id();
    let mut system: Option<System> = None;
    let mut last_waits = 0;
    while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        if cancel.is_set() {
            return Some(Alarm::Overrun(Overrun::Cancelled));
        }
        if Instant::now() < first_poll {
            continue;
        }
        let steps = shared.steps.load(Relaxed);
        let waits = shared.waits.load(Relaxed);
        let is_waiting = waits % 2 == 1;
        if !is_waiting && waits == last_waits {
            continue;
        }
        last_waits = waits;
        if system.is_none() {
            system = System::new().ok();
        }
        let family = if may_start == MayStart::Programs { platform::family(id) } else { vec![id] };
        let threads: u64 = family.iter().filter_map(|id| platform::thread_count(*id)).sum();
        if threads > platform::MOST_THREADS || family.len() - 1 > platform::MOST_PROGRAMS {
            return Some(Alarm::Overrun(Overrun::Memory));
        }
        let written_bytes = shared.scratch().as_ref().map_or(0, Scratch::written_bytes);
        let usage = system.as_mut().and_then(|system| usage(system, &family, may_start, written_bytes));
        let wait = if is_waiting { Some(waits) } else { None };
        if let Some(alarm) = watchdog.note(Poll { steps, wait, usage }) {
            return Some(alarm);
        }
    }
    None
}

/// What a process and its programs use together. They are blocked only if each one is.
///
/// The files that they have written count as memory. A temp folder is often kept there.
fn usage(system: &mut System, family: &[u32], may_start: MayStart, written_bytes: u64) -> Option<Usage> {
    let with_ended = may_start == MayStart::Programs;
    // Before the others, so that a program which ends meanwhile does not count twice.
    let cpu = if with_ended { platform::cpu_of_ended_children(family[0]) } else { Duration::ZERO };
    let ids: Vec<Pid> = family.iter().copied().map(Pid::from_u32).collect();
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
    let _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&ids), true, wanted);
    system.process(ids[0])?;
    let mut usage = Usage { cpu, memory_bytes: written_bytes, blocked_percent: 100 };
    for process in ids.iter().filter_map(|id| system.process(*id)) {
        usage.cpu += Duration::from_millis(process.accumulated_cpu_time());
        usage.memory_bytes = usage.memory_bytes.saturating_add(process.memory());
        usage.blocked_percent = usage.blocked_percent.min(platform::blockedness(platform::status(process)));
    }
    Some(usage)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_with_threads_or_files_is_polled_from_its_start() {
        let with_threads =
            Confinement { may_start: MayStart::Threads, ..Confinement::for_test(Role::Program) };
        let with_files =
            Confinement { writable: Some("folder".into()), ..Confinement::for_test(Role::Program) };
        for confinement in [with_threads, with_files] {
            assert_eq!(time_before_polls(&confinement), Duration::ZERO);
        }
    }

    #[test]
    fn the_wall_clock_ends_a_process_with_an_error_and_no_verdict() {
        let hour = Duration::from_secs(3600);
        let budget = Budget { step: hour, total: hour, blocked: hour, memory_bytes: 1 << 30 };
        let confinement = Confinement::for_test(Role::Compiler);
        let watchdog = Watchdog::new(budget, POLL * 4);
        // It waits for input that never comes.
        let stuck = Command::new("/bin/cat");
        let (watched, _pipes) =
            Watched::spawn_under(watchdog, stuck, &confinement, None, &Cancel::default()).unwrap();
        assert_eq!(watched.finish().unwrap_err().kind(), io::ErrorKind::TimedOut);
    }
}
