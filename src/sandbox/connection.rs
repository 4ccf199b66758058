//! The pipes to one running probe. Its output is split into what the program printed, and the events between.
//!
//! Student code can write any bytes there, so no length is trusted.

use super::observation::{self, Stop};
use super::platform::Pipes;
use super::process::Watched;
use crate::error::Result;
use crate::wire::{AsksAhead, Event, FromValue, MARKER, ToValue, Value};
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

/// The bytes in front of an event: the marker, and then the event's length.
/// The marker lets events share one pipe with printed text, which keeps the two in order.
const HEADER: usize = MARKER.len() + 4;

/// One piece of a probe's output.
#[derive(Debug, PartialEq)]
pub enum Frame {
    Printed(Vec<u8>),
    Event { event: Event, size: usize },
    AsksAhead(AsksAhead),
    TooLarge,
    Garbled,
}

/// The output that has been read, and from `start` on is not yet split.
#[derive(Default)]
pub struct Frames {
    bytes: Vec<u8>,
    start: usize,
}

impl Frames {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.bytes.drain(..self.start);
        self.start = 0;
        self.bytes.extend_from_slice(bytes);
    }

    /// The next frame, or `None` until more bytes are fed. An event may have at most `largest` bytes.
    pub fn next(&mut self, largest: usize) -> Option<Frame> {
        let rest = &self.bytes[self.start..];
        let may_open =
            |at: &usize| rest[*at] == MARKER[0] && rest[*at..].iter().zip(MARKER).all(|(a, b)| a == b);
        let printed = (0..rest.len()).find(may_open).unwrap_or(rest.len());
        if printed > 0 {
            self.start += printed;
            return Some(Frame::Printed(rest[..printed].to_vec()));
        }
        let size = u32::from_le_bytes(rest.get(MARKER.len()..HEADER)?.try_into().ok()?) as usize;
        if size > largest {
            return Some(Frame::TooLarge);
        }
        let frame = decoded(rest.get(HEADER..HEADER + size)?);
        self.start += HEADER + size;
        Some(frame)
    }
}

fn decoded(body: &[u8]) -> Frame {
    if let Some(event) = Value::from_bytes(body).and_then(Event::from_value) {
        return Frame::Event { event, size: body.len() };
    }
    Value::from_bytes(body).and_then(AsksAhead::from_value).map_or(Frame::Garbled, Frame::AsksAhead)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::ToValue;
    use proptest::prelude::*;

    fn any_value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            any::<bool>().prop_map(Value::Bool),
            any::<i128>().prop_map(Value::Int),
            (-1e300..1e300).prop_map(Value::Float),
            any::<char>().prop_map(Value::Char),
            ".{0,5}".prop_map(Value::Text),
        ];
        leaf.prop_recursive(3, 20, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
                prop::option::of(inner.clone().prop_map(Box::new)).prop_map(Value::Option),
                inner.prop_map(|field| Value::named("P", vec![("x", field)])),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn text_and_events_come_apart_however_the_bytes_arrive(
            text in prop::collection::vec(prop::sample::select(&b"\xff\0kat\n"[..]), 0..20),
            answer in any_value(),
            chunk in 1..30usize,
        ) {
            let sent = Event::Returned { answers: vec![answer] };
            let body = sent.to_value().to_bytes();
            let bytes = [&text, MARKER, &(body.len() as u32).to_le_bytes(), &body].concat();
            let (mut frames, mut printed, mut events) = (Frames::default(), Vec::new(), Vec::new());
            for piece in bytes.chunks(chunk) {
                frames.feed(piece);
                while let Some(frame) = frames.next(1 << 20) {
                    match frame {
                        Frame::Printed(bytes) => printed.extend(bytes),
                        Frame::Event { event, .. } => events.push(event),
                        other => panic!("{other:?}"),
                    }
                }
            }
            prop_assert_eq!((printed, events), (text, vec![sent]));
        }

        #[test]
        fn a_typed_value_is_written_as_its_value_is(numbers: Vec<i16>, small: Vec<bool>, text: Option<String>, x: f64) {
            let small = Vec::from_iter(small.into_iter().map(|flag| 127 + u32::from(flag)));
            let values: [&dyn ToValue; 6] = [&numbers, &&small[..], &text, &text.as_deref(), &Box::new(x), &vec![&small]];
            for value in values {
                let mut bytes = Vec::new();
                value.write(&mut bytes);
                prop_assert_eq!(&bytes, &value.to_value().to_bytes());
            }
        }

        #[test]
        fn a_damaged_event_is_refused_or_is_some_other_event(answer in any_value(), at: prop::sample::Index, byte: u8) {
            let mut body = Event::Returned { answers: vec![answer] }.to_value().to_bytes();
            *at.get_mut(&mut body) = byte;
            let mut frames = Frames::default();
            frames.feed(&[MARKER, &(body.len() as u32).to_le_bytes(), &body].concat());
            let is_whole = matches!(frames.next(1 << 20), Some(Frame::Garbled | Frame::Event { .. }));
            prop_assert!(is_whole && frames.next(1 << 20).is_none());
        }
    }

    #[test]
    fn small_and_large_numbers_have_the_same_limit_on_nesting() {
        let is_read = |lists: usize, number: i128| {
            let bytes = [b"[\x01".repeat(lists), Value::Int(number).to_bytes()].concat();
            let reader = std::thread::Builder::new().stack_size(64 << 20);
            reader.spawn(move || Value::from_bytes(&bytes).is_some()).unwrap().join().unwrap()
        };
        for number in [1, 1000] {
            assert!(is_read(4095, number), "{number}");
            assert!(!is_read(4096, number), "{number}");
        }
    }

    #[test]
    fn a_huge_length_is_refused_before_its_bytes_come() {
        let mut frames = Frames::default();
        frames.feed(&[MARKER, &[0xff; 4]].concat());
        assert_eq!(frames.next(1 << 20), Some(Frame::TooLarge));
    }
}
