//! The probe's end of the channel to the grader.

use crate::wire::{FromValue, MARKER, ToValue, Value};
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{LazyLock, Mutex, PoisonError};

/// Standard output without its buffer, so that an event does not flush what the program printed.
static UNBUFFERED: LazyLock<Mutex<File>> = LazyLock::new(|| {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    Mutex::new(copy.unwrap_or_else(|_| hang_up()).into())
});

/// Sends an event at once. Another thread's print can split it, unless it is short enough for one write to a pipe.
pub fn send_without_flushing(event: &dyn ToValue) {
    let mut body = Vec::new();
    event.write(&mut body);
    let frame = [MARKER, &(body.len() as u32).to_le_bytes(), &body].concat();
    if UNBUFFERED.lock().unwrap_or_else(PoisonError::into_inner).write_all(&frame).is_err() {
        hang_up();
    }
}

/// Sends an event after all that was printed. No other thread can print meanwhile.
pub fn send(event: &dyn ToValue) {
    let mut stdout = io::stdout().lock();
    let _ = stdout.flush();
    send_without_flushing(event);
}

pub fn receive<T: FromValue>() -> T {
    let read = || {
        let mut length = [0; 4];
        io::stdin().read_exact(&mut length).ok()?;
        let mut body = vec![0; u32::from_le_bytes(length) as usize];
        io::stdin().read_exact(&mut body).ok()?;
        T::from_value(Value::from_bytes(&body)?)
    };
    read().unwrap_or_else(|| hang_up())
}

pub fn hang_up() -> ! {
    std::process::exit(0)
}
