//! The pipes to one running probe.

use super::frames::{Frame, Frames};
use super::observation::{self, Stop};
use super::platform::Pipes;
use super::process::Watched;
use crate::error::Result;
use crate::wire::ToValue;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;

/// How many bytes are kept of the end of the error output, at least.
const LAST_WORDS: usize = 512;
const KEPT_FOR_LISTENER: usize = 8 << 20;

/// A probe's process, and the grader's ends of its pipes.
pub(super) struct Connection {
    pub(super) watched: Watched,
    input: PipeWriter,
    output: PipeReader,
    /// The thread that runs [`reports_no_memory`].
    ran_out_of_memory: Option<JoinHandle<bool>>,
    frames: Frames,
    buffer: Vec<u8>,
}

/// What came from a probe.
pub(super) enum Received {
    Frame(Frame),
    /// The process has ended.
    End(Stop),
}

impl Connection {
    pub(super) fn new(
        watched: Watched,
        pipes: Pipes,
        error_listener: Option<Sender<String>>,
    ) -> io::Result<Connection> {
        let Pipes { input, output, errors } = pipes;
        let ran_out_of_memory =
            Some(std::thread::Builder::new().spawn(|| reports_no_memory(errors, error_listener))?);
        Ok(Connection {
            watched,
            input,
            output,
            ran_out_of_memory,
            frames: Frames::default(),
            buffer: vec![0; 1 << 16],
        })
    }

    /// Sends a message. An error is ignored: a probe that does not listen has ended, and its output says why.
    pub(super) fn send(&mut self, message: &dyn ToValue) {
        let mut body = Vec::new();
        message.write(&mut body);
        let frame = [&(body.len() as u32).to_le_bytes(), &body[..]].concat();
        let _ = self.watched.waiting(|| self.input.write_all(&frame));
    }

    /// Waits for the next frame, which may have at most `largest` bytes.
    pub(super) fn receive(&mut self, largest: usize) -> Result<Received> {
        loop {
            if let Some(frame) = self.frames.next(largest) {
                return Ok(Received::Frame(frame));
            }
            match self.watched.waiting(|| self.output.read(&mut self.buffer)) {
                Ok(length @ 1..) => self.frames.feed(&self.buffer[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return self.cause_of_end().map(Received::End),
            }
        }
    }

    /// Why the process ended. It is an error if the student's code is not the cause.
    fn cause_of_end(&mut self) -> Result<Stop> {
        let stop = observation::wait_for(&self.watched)?;
        if stop == Stop::Crashed
            && matches!(self.ran_out_of_memory.take().map(JoinHandle::join), Some(Ok(true)))
        {
            return Ok(Stop::Memory);
        }
        Ok(stop)
    }
}

/// Drains standard error, whose last words tell a failed allocation from other crashes.
fn reports_no_memory(mut errors: PipeReader, listener: Option<Sender<String>>) -> bool {
    let kept = if listener.is_some() { KEPT_FOR_LISTENER } else { LAST_WORDS };
    let mut tail = Vec::new();
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = errors.read(&mut buffer) {
        if tail.len() > 2 * kept {
            tail.drain(..tail.len() - kept);
        }
        tail.extend_from_slice(&buffer[..length]);
    }
    if let Some(listener) = listener {
        let _ = listener.send(String::from_utf8_lossy(&tail).into_owned());
    }
    observation::tells_of_no_memory(&tail)
}
