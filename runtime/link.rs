//! The probe's end of the channel to the grader.

use crate::wire::{Event, FromValue, MARKER, ToValue, Value};
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::LazyLock;

/// Standard output without its buffer, so that an event does not flush what the program printed.
static UNBUFFERED: LazyLock<File> = LazyLock::new(|| {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    copy.unwrap_or_else(|_| hang_up()).into()
});

pub fn send_without_flushing(event: &Event) {
    let mut body = Vec::new();
    event.write(&mut body);
    let frame = [MARKER, &(body.len() as u32).to_le_bytes(), &body].concat();
    if (&*UNBUFFERED).write_all(&frame).is_err() {
        hang_up();
    }
}

pub fn send(event: &Event) {
    let _ = io::stdout().flush();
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

/// `std` takes the keys of hash collections from this function, and lets a program replace it.
/// Fixed keys make a `HashSet`'s order, and so the report, the same in every run.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    // SAFETY: the caller passes a buffer of `length` bytes, as getrandom(2) requires.
    unsafe { buffer.write_bytes(0x5a, length) };
    length as isize
}
