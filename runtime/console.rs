//! Standard input, as student code sees it: a line is typed only when the program waits for one.

use crate::link;
use crate::wire::Event;
use std::io::{self, BufRead, Cursor, Lines, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

static LINE: Mutex<Cursor<Vec<u8>>> = Mutex::new(Cursor::new(Vec::new()));

pub(crate) fn forget_input() {
    if let Ok(mut line) = LINE.try_lock() {
        *line = Cursor::default();
    }
}

#[derive(Debug)]
pub struct Stdin(());

#[derive(Debug)]
pub struct StdinLock<'a>(MutexGuard<'a, Cursor<Vec<u8>>>);

pub fn stdin() -> Stdin {
    Stdin(())
}

impl Stdin {
    pub fn lock(&self) -> StdinLock<'static> {
        LINE.clear_poison();
        StdinLock(LINE.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn read_line(&self, line: &mut String) -> io::Result<usize> {
        self.lock().read_line(line)
    }

    pub fn lines(self) -> Lines<StdinLock<'static>> {
        self.lock().lines()
    }

    pub fn is_terminal(&self) -> bool {
        false
    }
}

impl BufRead for StdinLock<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.0.fill_buf()?.is_empty() {
            link::send_without_flushing(&Event::Flushes);
            link::send(&Event::Reads);
            let line: String = link::receive();
            *self.0 = Cursor::new((line + "\n").into_bytes());
        }
        self.0.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }
}

impl Read for StdinLock<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl Read for &Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.lock().read(buffer)
    }
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.lock().read(buffer)
    }
}
