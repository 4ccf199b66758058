//! Asks a probe for calls, and observes what each one does.

use super::connection::{Connection, Frame, Received};
use super::observation::{Ask, Console, Observation, Reply, Stop};
use super::platform::source_name;
use super::probe_binary::{Permissions, ProbeBinary};
use super::scratch;
use crate::error::{Error, Result};
use crate::wire::{AsksAhead, Event, Halt, MOST_SEEDS_AHEAD, Request, Summary, Trial, Value};
use std::sync::mpsc::Sender;

/// Code that prints without end may meet the time limit first, and must get one message.
pub(super) const LOOKS_LIKE_A_FLOOD: usize = 4096;
const LARGEST_GREETING: usize = 64;

/// Answers a probe's calls to stand-ins.
pub(crate) trait Answerer {
    fn answer(&mut self, ask: Ask, console: &mut Console) -> Result<Reply>;

    /// The answers that the last question would get with the first of these seeds. It need give none.
    fn answer_ahead(&mut self, _seeds: &[u64]) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }
}

/// For a function that has no stand-ins, and so no reason to ask.
pub(crate) struct NoStandIns;

impl Answerer for NoStandIns {
    fn answer(&mut self, _ask: Ask, _console: &mut Console) -> Result<Reply> {
        Ok(Err(Stop::Garbled))
    }
}

/// The grader's handle on a probe.
///
/// It starts the process when it is first needed, and again after anything that ends it.
pub struct Probe {
    program: ProbeBinary,
    permissions: Permissions,
    seed: u64,
    running: Option<Connection>,
    /// A process that is starting up, to take the place of the one that runs.
    spare: Option<Connection>,
    /// How many more bytes the answers to this request may take.
    allowance: usize,
    error_listener: Option<Sender<String>>,
    has_started_threads: bool,
}

impl Probe {
    pub fn new(program: ProbeBinary, seed: u64, permissions: Permissions) -> Probe {
        Probe {
            program,
            permissions,
            seed,
            running: None,
            spare: None,
            allowance: 0,
            error_listener: None,
            has_started_threads: false,
        }
    }

    /// Has each process from now on send the end of its error output, once it has ended.
    pub(crate) fn send_error_output_to(&mut self, listener: Sender<String>) {
        self.error_listener = Some(listener);
    }

    fn start_process(&self) -> Result<Connection> {
        self.program.start(self.seed, &self.permissions, self.error_listener.clone())
    }

    pub fn program(&self) -> &ProbeBinary {
        &self.program
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Whether any test so far has started a thread.
    pub fn has_started_threads(&self) -> bool {
        self.has_started_threads
    }

    /// Whether the watchdog has ended the process. It ends an idle one too when a check is cancelled.
    pub fn was_stopped(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.watched.has_overrun())
    }

    /// Ends the process. The next request starts another.
    pub fn end(&mut self) {
        self.running = None;
    }

    /// Has the next process load while the grader does something else.
    pub fn start_spare(&mut self) -> Result<()> {
        if self.spare.is_none() {
            self.spare = Some(self.start_process()?);
        }
        Ok(())
    }

    /// Whether the program gets as far as listening for requests.
    pub fn starts(&mut self) -> Result<bool> {
        if self.program.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        if self.running.is_none() {
            let mut connection = match self.spare.take() {
                Some(spare) => spare,
                None => self.start_process()?,
            };
            let greeting = connection.receive(LARGEST_GREETING)?;
            if matches!(greeting, Received::Frame(Frame::Event { event: Event::Flushes, .. })) {
                self.running = Some(connection);
            }
        }
        Ok(self.is_running())
    }

    /// Asks for calls of a function. Each is then [observed](Self::observe) in turn, while the probe runs.
    pub fn request(&mut self, function: usize, trials: Vec<Trial>) -> Result<()> {
        if !self.starts()? {
            return Err(Error::Fault(
                "a program that was just built does not start; free some disk and memory, or reinstall Rust"
                    .to_owned(),
            ));
        }
        let limits = self.program.limits;
        self.allowance = limits.answer_kilobytes as usize * 1024;
        if let Some(running) = &mut self.running {
            running.send(&Request { function, trials, most_scripted_calls: limits.scripted_calls });
        }
        Ok(())
    }

    /// Follows the next requested trial to its end. `stand_in` answers the probe's calls to stand-ins.
    pub fn observe(&mut self, console: &mut Console, stand_in: &mut dyn Answerer) -> Result<Observation> {
        let Some(mut connection) = self.running.take() else {
            return Ok(Observation::stopped(Stop::Crashed));
        };
        let mut observer = Observer {
            program: &self.program,
            has_output_limit: !self.permissions.runs_tests,
            connection: &mut connection,
            allowance: &mut self.allowance,
            console,
            stand_in,
            answers: Vec::new(),
            printed_bytes: 0,
            stand_in_calls: 0,
            unflushed: None,
            has_finished: false,
            has_started_threads: &mut self.has_started_threads,
        };
        let observation = observer.run()?;
        if observation.stop.is_some() && self.permissions.files.is_some() {
            scratch::require_room()?;
        }
        // With threads, the system's own limit leaves room for stacks, and a poll misses memory that is soon freed.
        if self.permissions.threads && observer.has_held_too_much_memory() {
            return Ok(Observation::stopped(Stop::Memory));
        }
        let can_go_on = match &observation.stop {
            None => true,
            // After a panic, the call's other threads may still run, and would disturb the next call.
            Some(Stop::Halted(Halt::Panicked { .. })) => !self.permissions.threads,
            Some(_) => false,
        };
        if can_go_on && observer.has_finished {
            self.running = Some(connection);
        }
        Ok(observation)
    }

    /// One call of a function that has no stand-ins.
    pub fn call(
        &mut self,
        function: usize,
        args: Vec<Value>,
        seed: u64,
        console: &mut Console,
    ) -> Result<std::result::Result<Value, Stop>> {
        self.request(function, vec![Trial { args, seed, times: 1, slots: Vec::new() }])?;
        let mut seen = self.observe(console, &mut NoStandIns)?;
        if let Some(stop) = seen.stop {
            return Ok(Err(stop));
        }
        Ok(seen.summary.answers.pop().ok_or(Stop::Garbled))
    }
}

/// Follows one trial. A step that returns a [`Stop`] ends it.
struct Observer<'a> {
    program: &'a ProbeBinary,
    has_output_limit: bool,
    connection: &'a mut Connection,
    allowance: &'a mut usize,
    console: &'a mut Console,
    stand_in: &'a mut dyn Answerer,
    answers: Vec<Value>,
    /// How much was printed since the last answers came.
    printed_bytes: usize,
    /// How many stand-ins were called since the last answers came.
    stand_in_calls: u32,
    /// What the probe has flushed because the program is about to read. The program itself had not.
    unflushed: Option<Vec<u8>>,
    /// Whether the probe itself reported the end of the trial.
    has_finished: bool,
    has_started_threads: &'a mut bool,
}

impl Observer<'_> {
    fn run(&mut self) -> Result<Observation> {
        loop {
            let stop = match self.connection.receive(*self.allowance)? {
                Received::Frame(Frame::Event { event, size }) => match event {
                    Event::Finished { summary } => return Ok(self.finish(summary, size)),
                    Event::Returned { answers } => {
                        self.keep_answers(answers, size);
                        None
                    }
                    Event::Flushes => {
                        self.unflushed = Some(Vec::new());
                        None
                    }
                    Event::StartsThread => {
                        *self.has_started_threads = true;
                        None
                    }
                    Event::Reads => self.type_line(),
                    Event::Asks { function, args, seed, nested } => {
                        self.answer(Ask { function, args, seed, nested })?
                    }
                },
                Received::Frame(Frame::AsksAhead(asked)) => self.answer_ahead(&asked)?,
                Received::Frame(Frame::Printed(bytes)) => self.print(&bytes),
                Received::Frame(Frame::TooLarge) => Some(Stop::TooLarge),
                Received::Frame(Frame::Garbled) => Some(Stop::Garbled),
                Received::End(Stop::Endless) if self.printed_bytes >= LOOKS_LIKE_A_FLOOD => Some(Stop::Flood),
                Received::End(stop) => Some(stop),
            };
            if let Some(stop) = stop {
                return Ok(Observation::stopped(stop));
            }
        }
    }

    fn has_held_too_much_memory(&self) -> bool {
        let limit = self.program.limits.memory_bytes();
        self.connection.watched.peak_memory().is_some_and(|peak| peak > limit)
    }

    fn print(&mut self, bytes: &[u8]) -> Option<Stop> {
        self.printed_bytes += bytes.len();
        if self.has_output_limit && self.printed_bytes > self.program.limits.output_kilobytes as usize * 1024
        {
            return Some(Stop::Flood);
        }
        self.console.print(bytes);
        if let Some(unflushed) = &mut self.unflushed {
            unflushed.extend(bytes);
        }
        None
    }

    /// Keeps answers that took `size` bytes, and starts the limits of one call afresh.
    fn keep_answers(&mut self, answers: Vec<Value>, size: usize) {
        self.connection.watched.note_progress();
        self.printed_bytes = 0;
        self.stand_in_calls = 0;
        *self.allowance -= size;
        self.answers.extend(answers);
    }

    fn finish(&mut self, mut summary: Summary, size: usize) -> Observation {
        self.has_finished = true;
        self.keep_answers(summary.answers, size);
        summary.answers = std::mem::take(&mut self.answers);
        if let Some(Halt::Panicked { file, .. }) = &mut summary.halt {
            *file = source_name(file);
        }
        let stop = summary.halt.take().map(Stop::Halted);
        Observation { summary, stop }
    }

    /// Types the case's next line, and notes a prompt that the program had not flushed.
    fn type_line(&mut self) -> Option<Stop> {
        let unflushed = self.unflushed.take().unwrap_or_default();
        if !unflushed.is_empty() && self.console.unflushed.is_none() {
            self.console.unflushed = Some(String::from_utf8_lossy(&unflushed).into_owned());
        }
        let Some(line) = self.console.type_line() else { return Some(Stop::NoInputLeft) };
        self.connection.send(&line);
        None
    }

    fn answer_ahead(&mut self, AsksAhead { seeds }: &AsksAhead) -> Result<Option<Stop>> {
        if seeds.len() > MOST_SEEDS_AHEAD {
            return Ok(Some(Stop::Garbled));
        }
        self.connection.send(&Value::List(self.stand_in.answer_ahead(seeds)?));
        Ok(None)
    }

    /// Answers a call to a stand-in.
    fn answer(&mut self, ask: Ask) -> Result<Option<Stop>> {
        let Some(name) = self.program.functions.get(ask.function) else { return Ok(Some(Stop::Garbled)) };
        self.stand_in_calls += 1;
        if self.stand_in_calls > self.program.limits.scripted_calls {
            return Ok(Some(Stop::Halted(Halt::TooManyCalls { function: name.clone() })));
        }
        match self.stand_in.answer(ask, self.console)? {
            Ok(answer) => {
                self.connection.send(&answer);
                Ok(None)
            }
            Err(stop) => Ok(Some(stop)),
        }
    }
}
