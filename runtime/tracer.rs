// The inside of the module `__trace`, which a second build adds to the root of the student's crate.
//
// It writes a note to the error output for each step and each print; `src/trace/notes.rs` reads them. It is source
// and no library, because a package's crates do not link the runtime. So it must compile in every edition, and
// under `#![no_std]`. The grader defines `MOST_BYTES`, `MOST_PASSES` and `DEPTHS` before it.

extern crate std as real;
use self::real::fmt::{self, Debug, Write};
use self::real::string::String;
use self::real::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

const LONGEST_VALUE: usize = 200;
const LONGEST_PRINT: usize = 2000;

static BYTES: AtomicUsize = AtomicUsize::new(0);
/// How many calls of the student's functions are under way. Notes are made only while that is within `DEPTHS`.
static DEPTH: AtomicUsize = AtomicUsize::new(0);
static PASSES: AtomicUsize = AtomicUsize::new(0);
/// Set while a note is made, which may run the student's own `fmt`.
static IS_BUSY: AtomicBool = AtomicBool::new(false);

/// One note: a line that takes only so many more characters.
struct Note {
    text: String,
    room: usize,
}

impl Write for Note {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        for c in piece.chars() {
            if self.room == 0 {
                self.text.push('…');
                return Err(fmt::Error);
            }
            self.room -= 1;
            self.text.push(if c == '\n' { '\u{1f}' } else { c });
        }
        Ok(())
    }
}

/// Other threads take turns differently in each run, so only the first one is followed.
fn is_followed() -> bool {
    let depth = DEPTH.load(Relaxed);
    DEPTHS.0 <= depth && depth <= DEPTHS.1 && real::thread::current().name() == Some("main") && !IS_BUSY.load(Relaxed)
}

fn send(text: &str) {
    let _ = real::io::Write::write_all(&mut real::io::stderr(), text.as_bytes());
}

fn stop() -> ! {
    send("\u{1e}cut \n");
    real::process::exit(0)
}

fn note(kind: &str, room: usize, details: fmt::Arguments) {
    if !is_followed() {
        return;
    }
    let mut note = Note { text: String::new(), room };
    note.text.push('\u{1e}');
    note.text.push_str(kind);
    note.text.push(' ');
    IS_BUSY.store(true, Relaxed);
    let _ = note.write_fmt(details);
    IS_BUSY.store(false, Relaxed);
    note.text.push('\n');
    send(&note.text);
    if BYTES.fetch_add(note.text.len(), Relaxed) > MOST_BYTES {
        stop();
    }
}

/// The grader makes a new call, which has the limits to itself.
pub fn begin() {
    BYTES.store(0, Relaxed);
    PASSES.store(0, Relaxed);
    IS_BUSY.store(false, Relaxed);
    send("\u{1e}begin \n");
}

/// Ends an endless loop at the same pass in each run, and long before the time limit.
pub fn count_pass() {
    if PASSES.fetch_add(1, Relaxed) > MOST_PASSES {
        stop();
    }
}

pub fn print(kind: &str, text: fmt::Arguments, end: &str) {
    note(kind, LONGEST_PRINT, format_args!("{}{}", text, end));
}

pub fn step(kind: &str, site: usize) {
    note(kind, LONGEST_VALUE, format_args!("{}", site));
}

pub fn condition(site: usize, holds: bool) -> bool {
    step(if holds { "true" } else { "false" }, site);
    holds
}

/// Lives as long as a call of one of the student's functions.
pub struct Call;

pub fn enter() -> Call {
    // Where only a test's own calls are noted, each has the limit to itself.
    if DEPTH.fetch_add(1, Relaxed) == 0 && DEPTHS.1 == 1 {
        BYTES.store(0, Relaxed);
    }
    Call
}

impl Drop for Call {
    fn drop(&mut self) {
        step(if real::thread::panicking() { "panic" } else { "leave" }, 0);
        DEPTH.fetch_sub(1, Relaxed);
    }
}

/// A variable. `(&Value(&x)).note(..)` finds `WithDebug` first, and `WithoutDebug` only if that does not apply.
pub struct Value<'a, T: ?Sized + 'a>(pub &'a T);

pub trait WithDebug {
    fn __note(&self, name: &str);
}

impl<'a, T: Debug + ?Sized> WithDebug for Value<'a, T> {
    fn __note(&self, name: &str) {
        value(name, &self.0);
    }
}

pub trait WithoutDebug {
    fn __note(&self, name: &str);
}

impl<'a, 'b, T: ?Sized> WithoutDebug for &'b Value<'a, T> {
    fn __note(&self, name: &str) {
        value(name, &format_args!("?"));
    }
}

pub fn closure(name: &str) {
    value(name, &format_args!("|…| …"));
}

fn value(name: &str, value: &dyn Debug) {
    note("value", LONGEST_VALUE, format_args!("{} {:?}", name, value));
}

#[macro_export]
macro_rules! __trace_value {
    ($variable:expr) => {{
        use $crate::__trace::{WithDebug as _, WithoutDebug as _};
        (&$crate::__trace::Value(&$variable)).__note(stringify!($variable));
    }};
}

// The printing macros. Their first word is the kind of note to make.

#[macro_export]
macro_rules! __trace_print {
    ($kind:ident $($text:tt)*) => { $crate::__trace::print(stringify!($kind), format_args!($($text)*), "") };
}

#[macro_export]
macro_rules! __trace_println {
    ($kind:ident) => { $crate::__trace::print(stringify!($kind), format_args!(""), "\n") };
    ($kind:ident $($text:tt)*) => { $crate::__trace::print(stringify!($kind), format_args!($($text)*), "\n") };
}

/// Unlike the real one it keeps a list on one line, since a report has few.
#[macro_export]
macro_rules! __trace_dbg {
    ($kind:ident) => { $crate::__trace_println!($kind "[{}:{}]", file!(), line!()) };
    ($kind:ident $value:expr $(,)?) => {
        match $value {
            value => {
                $crate::__trace_println!($kind "[{}:{}] {} = {:?}", file!(), line!(), stringify!($value), &value);
                value
            }
        }
    };
    ($kind:ident $($value:expr),+ $(,)?) => { ($($crate::__trace_dbg!($kind $value)),+,) };
}
