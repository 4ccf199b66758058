//! The grader's end of the channel to a probe.

use super::frames::{Frame, Frames};
use super::{Budget, Cancel, Console, Overrun, Watched};
use crate::course::Limits;
use crate::error::{Error, Result};
use crate::platform::{self, Confinement, Death, Pipes, Role, User};
use crate::wire::{Answer, Event, Halt, Request, Summary, ToValue, Trial, Value};
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::path::PathBuf;
use std::process::Command;
use std::thread::JoinHandle;
use std::time::Duration;

const BLOCKED: Duration = Duration::from_millis(1500);
/// Code that prints without end may meet the time limit first, and must get one message.
const LOOKS_LIKE_A_FLOOD: usize = 4096;

/// A built probe.
#[derive(Clone)]
pub struct Program {
    pub executable: PathBuf,
    pub target_libraries: PathBuf,
    /// The functions that it can call, by their numbers.
    pub functions: Vec<String>,
    pub limits: Limits,
    pub role: Role,
    pub user: Option<User>,
    pub cancel: Cancel,
}

/// Why a call gave no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Halted(Halt),
    Endless,
    Flood,
    Memory,
    Blocked,
    Crashed,
    Forbidden,
    Garbled,
    TooLarge,
    NoInputLeft,
    BadCall { function: String, args: Vec<Value>, why: String },
    NoStandIn { function: String },
}

impl Stop {
    /// Whether finding this out again would take long.
    pub fn is_slow(&self) -> bool {
        matches!(self, Stop::Endless | Stop::Flood | Stop::Memory | Stop::Blocked)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub summary: Summary,
    pub stop: Option<Stop>,
}

/// A probe's call to a stand-in.
pub struct Ask {
    pub function: usize,
    pub args: Vec<Value>,
    pub seed: u64,
    pub nested: bool,
}

pub type Reply = std::result::Result<Answer, Stop>;

struct Running {
    watched: Watched,
    input: PipeWriter,
    output: PipeReader,
    ran_out_of_memory: Option<JoinHandle<bool>>,
    frames: Frames,
    buffer: Vec<u8>,
}

/// Starts its process when it is first needed, and again after anything that ends it.
pub struct Probe {
    program: Program,
    seed: u64,
    running: Option<Running>,
    /// A process that is starting up, to take the place of the one that runs.
    spare: Option<Running>,
    /// How many more bytes the answers to this request may take.
    allowance: usize,
}

impl Program {
    pub fn number_of(&self, function: &str) -> Option<usize> {
        self.functions.iter().position(|name| name == function)
    }

    fn start(&self, seed: u64) -> Result<Running> {
        let limits = self.limits;
        let memory_bytes = u64::from(limits.memory_megabytes) << 20;
        let total = Duration::from_secs(limits.part_seconds.into());
        let budget = Budget {
            step: Duration::from_millis(limits.call_milliseconds.into()),
            total,
            blocked: BLOCKED,
            memory_bytes,
        };
        let confinement = Confinement {
            role: self.role,
            readable: vec![self.executable.clone(), self.target_libraries.clone()],
            writable: None,
            memory_bytes,
            cpu_seconds: total.as_secs() + 10,
            user: self.user,
        };
        let mut command = Command::new(&self.executable);
        command.env_clear().envs(platform::program_environment(&self.target_libraries));
        command
            .env("KATA_SEED", seed.to_string())
            .current_dir(self.executable.parent().unwrap_or(&self.executable));
        let started = Watched::spawn(command, &confinement, budget, &self.cancel).and_then(
            |(watched, Pipes { input, output, errors })| {
                let ran_out_of_memory =
                    Some(std::thread::Builder::new().spawn(|| reports_no_memory(errors))?);
                Ok(Running {
                    watched,
                    input,
                    output,
                    ran_out_of_memory,
                    frames: Frames::default(),
                    buffer: vec![0; 1 << 16],
                })
            },
        );
        started.map_err(|why| {
            Error::Fault(format!(
                "the system refused to start a program that was just built ({why}); set KATA_CACHE to a folder \
                 where programs may run, or exempt the cache from your virus scanner"
            ))
        })
    }
}

/// Drains standard error, whose last words tell a failed allocation from other crashes.
fn reports_no_memory(mut errors: PipeReader) -> bool {
    let (mut tail, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = errors.read(&mut buffer) {
        tail.drain(..tail.len().saturating_sub(512));
        tail.extend_from_slice(&buffer[..length]);
    }
    String::from_utf8_lossy(&tail).contains("memory allocation of")
}

impl Running {
    /// A probe that does not listen has ended or is ended, and its output then says why.
    fn send(&mut self, message: &dyn ToValue) {
        let mut body = Vec::new();
        message.write(&mut body);
        let frame = [&(body.len() as u32).to_le_bytes(), &body[..]].concat();
        let _ = self.watched.waiting(|| self.input.write_all(&frame));
    }

    fn receive(&mut self, largest: usize) -> Result<std::result::Result<Frame, Stop>> {
        loop {
            if let Some(frame) = self.frames.next(largest) {
                return Ok(Ok(frame));
            }
            match self.watched.waiting(|| self.output.read(&mut self.buffer)) {
                Ok(length @ 1..) => self.frames.feed(&self.buffer[..length]),
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                _ => return self.cause_of_end().map(Err),
            }
        }
    }

    fn cause_of_end(&mut self) -> Result<Stop> {
        let lost = |why: &dyn std::fmt::Display| {
            Error::Fault(format!("a program under test was {why}; run the check again"))
        };
        Ok(match self.watched.finish().map_err(|why| lost(&format!("lost ({why})")))?.map(platform::death) {
            Err(Overrun::Cancelled) => return Err(Error::Cancelled),
            Err(Overrun::Time) => Stop::Endless,
            Err(Overrun::Blocked) => Stop::Blocked,
            Err(Overrun::Memory) => Stop::Memory,
            Ok(Death::Killed) => return Err(lost(&"killed from outside, perhaps for lack of memory")),
            Ok(Death::Forbidden) => Stop::Forbidden,
            Ok(Death::Natural) => match self.ran_out_of_memory.take().map(JoinHandle::join) {
                Some(Ok(true)) => Stop::Memory,
                _ => Stop::Crashed,
            },
        })
    }
}

impl Probe {
    pub fn new(program: Program, seed: u64) -> Probe {
        Probe { program, seed, running: None, spare: None, allowance: 0 }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// A process that sits idle is ended too when a check is cancelled.
    pub fn was_stopped(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.watched.has_overrun())
    }

    pub fn end(&mut self) {
        self.running = None;
    }

    /// Has the next process load while the grader does something else.
    pub fn start_spare(&mut self) -> Result<()> {
        if self.spare.is_none() {
            self.spare = Some(self.program.start(self.seed)?);
        }
        Ok(())
    }

    /// Whether the program gets as far as listening for requests.
    pub fn starts(&mut self) -> Result<bool> {
        if self.program.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        if self.running.is_none() {
            let mut running = self.spare.take().map_or_else(|| self.program.start(self.seed), Ok)?;
            let greeted = matches!(running.receive(64)?, Ok(Frame::Event { event: Event::Flushes, .. }));
            self.running = greeted.then_some(running);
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

    pub fn observe(
        &mut self,
        console: &mut Console,
        stand_in: &mut dyn FnMut(Ask, &mut Console) -> Result<Reply>,
    ) -> Result<Observation> {
        let Some(mut running) = self.running.take() else {
            return Ok(Observation { stop: Some(Stop::Crashed), ..Observation::default() });
        };
        let limits = self.program.limits;
        let (mut answers, mut printed, mut asked) = (Vec::new(), 0, 0);
        let mut unflushed: Option<Vec<u8>> = None;
        let stop = loop {
            let (event, size) = match running.receive(self.allowance)? {
                Ok(Frame::Event { event, size }) => (event, size),
                Ok(Frame::Printed(bytes)) => {
                    printed += bytes.len();
                    if printed > limits.output_kilobytes as usize * 1024 {
                        break Stop::Flood;
                    }
                    console.print(&bytes);
                    unflushed.iter_mut().for_each(|text| text.extend(&bytes));
                    continue;
                }
                Ok(Frame::TooLarge) => break Stop::TooLarge,
                Ok(Frame::Garbled) => break Stop::Garbled,
                Err(Stop::Endless) if printed >= LOOKS_LIKE_A_FLOOD => break Stop::Flood,
                Err(stop) => break stop,
            };
            match event {
                Event::Returned { answers: more } => {
                    running.watched.note_progress();
                    (printed, asked, self.allowance) = (0, 0, self.allowance - size);
                    answers.extend(more);
                }
                Event::Finished { mut summary } => {
                    running.watched.note_progress();
                    self.allowance -= size;
                    answers.append(&mut summary.answers);
                    let halt = summary.halt.take();
                    if matches!(halt, None | Some(Halt::Panicked { .. })) {
                        self.running = Some(running);
                    }
                    return Ok(Observation {
                        summary: Summary { answers, ..summary },
                        stop: halt.map(Stop::Halted),
                    });
                }
                Event::Flushes => unflushed = Some(Vec::new()),
                Event::Reads => {
                    let late =
                        unflushed.take().filter(|text| !text.is_empty() && console.unflushed.is_none());
                    console.unflushed = late
                        .map(|text| String::from_utf8_lossy(&text).into_owned())
                        .or(console.unflushed.take());
                    let Some(line) = console.type_line() else { break Stop::NoInputLeft };
                    running.send(&line);
                }
                Event::Asks { function, args, seed, nested } => {
                    let Some(name) = self.program.functions.get(function) else { break Stop::Garbled };
                    asked += 1;
                    if asked > limits.scripted_calls {
                        break Stop::Halted(Halt::TooManyCalls { function: name.clone() });
                    }
                    match stand_in(Ask { function, args, seed, nested }, console)? {
                        Ok(answer) => running.send(&answer),
                        Err(stop) => break stop,
                    }
                }
            }
        };
        Ok(Observation { stop: Some(stop), ..Observation::default() })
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
        let mut seen = self.observe(console, &mut |_, _| Ok(Err(Stop::Garbled)))?;
        Ok(seen.stop.map_or_else(|| seen.summary.answers.pop().ok_or(Stop::Garbled), Err))
    }
}
