//! The limits of one process, and when it is past them. It only counts what it is shown, and looks at no process itself.
//!
//! Waiting is counted in polls and not in seconds, so a grader that is stalled or asleep blames nobody.

use std::time::Duration;

/// How much time and memory a process may use.
#[derive(Clone, Copy)]
pub struct Budget {
    /// CPU time between two signs of progress.
    pub step: Duration,
    /// CPU time in all.
    pub total: Duration,
    /// How long it may sleep while the grader waits for it.
    pub blocked: Duration,
    pub memory_bytes: u64,
}

/// Why the grader ended a process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overrun {
    Time,
    Blocked,
    Memory,
    Cancelled,
}

/// The time between two polls.
pub(super) const POLL: Duration = Duration::from_millis(25);

/// Why a process must be ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Alarm {
    Overrun(Overrun),
    /// The grader waited this long, and no other limit was met. A very busy machine looks the same,
    /// so this ends in an error and never in a verdict.
    WallClock(Duration),
}

/// What one poll found.
#[derive(Clone, Copy)]
pub(super) struct Poll {
    /// How many signs of progress the process has given.
    pub(super) steps: u64,
    /// The number of the wait that the grader is in. `None` if it is not waiting for the process.
    pub(super) wait: Option<u64>,
    /// `None` if the system does not tell.
    pub(super) usage: Option<Usage>,
}

/// What the system says of a process.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    pub(super) cpu: Duration,
    pub(super) memory_bytes: u64,
    /// See [`crate::sandbox::platform::blockedness`].
    pub(super) blocked_percent: u32,
}

/// The longest wait for a sign of progress. It leaves time for each other limit to be met first,
/// even by a process that gets only a sixtieth of a core.
pub(super) fn wall_limit(budget: Budget) -> Duration {
    Duration::from_secs(60) + budget.step * 60 + budget.blocked * 5
}

#[derive(Default)]
struct Counts {
    steps: u64,
    cpu_at_last_step: Duration,
    waited_since_last_step: Duration,
    last_wait: Option<u64>,
    last_cpu: Duration,
    blocked_in_this_wait: Duration,
    blocked_in_all: Duration,
}

pub(super) struct Watchdog {
    budget: Budget,
    wall_limit: Duration,
    counts: Counts,
}

impl Watchdog {
    pub(super) fn new(budget: Budget, wall_limit: Duration) -> Watchdog {
        Watchdog { budget, wall_limit, counts: Counts::default() }
    }

    pub(super) fn step_limit(&self) -> Duration {
        self.budget.step
    }

    pub(super) fn note(&mut self, poll: Poll) -> Option<Alarm> {
        if poll.steps != self.counts.steps {
            self.counts.steps = poll.steps;
            self.counts.cpu_at_last_step = poll.usage.map_or(self.counts.last_cpu, |usage| usage.cpu);
            self.counts.waited_since_last_step = Duration::ZERO;
        }
        if poll.wait.is_some() {
            self.counts.waited_since_last_step += POLL;
        }
        if let Some(usage) = poll.usage {
            self.count_blocked_time(poll.wait, usage);
            if let Some(overrun) = self.overrun(usage) {
                return Some(Alarm::Overrun(overrun));
            }
        }
        if self.counts.waited_since_last_step > self.wall_limit {
            return Some(Alarm::WallClock(self.wall_limit));
        }
        None
    }

    fn count_blocked_time(&mut self, wait: Option<u64>, usage: Usage) {
        let counts = &mut self.counts;
        let is_still = wait.is_some() && usage.cpu == counts.last_cpu;
        let blocked = if is_still { POLL * usage.blocked_percent / 100 } else { Duration::ZERO };
        if is_still && wait == counts.last_wait {
            counts.blocked_in_this_wait += blocked;
        } else {
            counts.blocked_in_this_wait = Duration::ZERO;
        }
        counts.blocked_in_all += blocked;
        counts.last_wait = wait;
        counts.last_cpu = usage.cpu;
    }

    fn overrun(&self, usage: Usage) -> Option<Overrun> {
        let budget = self.budget;
        let counts = &self.counts;
        let cpu_in_this_step = usage.cpu.saturating_sub(counts.cpu_at_last_step);
        let is_out_of_time = cpu_in_this_step > budget.step || usage.cpu > budget.total;
        // Code that grows without end may meet either limit first, and must get one message.
        let most_memory = if is_out_of_time { budget.memory_bytes / 16 } else { budget.memory_bytes };
        if usage.memory_bytes > most_memory {
            return Some(Overrun::Memory);
        }
        if is_out_of_time {
            return Some(Overrun::Time);
        }
        if counts.blocked_in_this_wait > budget.blocked || counts.blocked_in_all > budget.blocked * 10 {
            return Some(Overrun::Blocked);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Budget = Budget {
        step: Duration::from_secs(1),
        total: Duration::from_secs(20),
        blocked: Duration::from_millis(1500),
        memory_bytes: 1 << 20,
    };
    const WALL_CLOCK: Alarm = Alarm::WallClock(Duration::from_millis(127_500));

    /// The first alarm in an hour of made-up polls.
    fn first_alarm(poll: impl Fn(u32) -> Poll) -> Option<Alarm> {
        let mut watchdog = Watchdog::new(BUDGET, wall_limit(BUDGET));
        (0..144_000).find_map(|number| watchdog.note(poll(number)))
    }

    fn waiting(cpu: Duration, blocked_percent: u32) -> Poll {
        Poll { steps: 0, wait: Some(1), usage: Some(Usage { cpu, memory_bytes: 0, blocked_percent }) }
    }

    #[test]
    fn a_deadlock_that_the_system_calls_running_meets_the_wall_clock() {
        assert_eq!(first_alarm(|_| waiting(Duration::ZERO, 0)), Some(WALL_CLOCK));
    }

    #[test]
    fn a_process_that_the_system_does_not_show_meets_the_wall_clock() {
        assert_eq!(first_alarm(|_| Poll { steps: 0, wait: Some(1), usage: None }), Some(WALL_CLOCK));
    }

    #[test]
    fn a_deadlock_that_the_system_shows_is_blocked() {
        for percent in [25, 100] {
            let alarm = first_alarm(|_| waiting(Duration::ZERO, percent));
            assert_eq!(alarm, Some(Alarm::Overrun(Overrun::Blocked)));
        }
    }

    #[test]
    fn an_endless_loop_on_a_busy_machine_runs_out_of_cpu_time() {
        let alarm = first_alarm(|number| waiting(POLL * (number / 60), 0));
        assert_eq!(alarm, Some(Alarm::Overrun(Overrun::Time)));
    }

    #[test]
    fn slow_progress_and_idle_time_meet_no_limit() {
        let a_step_a_minute = |number| Poll { steps: u64::from(number / 2400), ..waiting(Duration::ZERO, 0) };
        assert_eq!(first_alarm(a_step_a_minute), None);
        assert_eq!(first_alarm(|_| Poll { wait: None, ..waiting(Duration::ZERO, 100) }), None);
    }
}
