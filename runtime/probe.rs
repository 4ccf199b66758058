//! Serves the grader's requests: calls a function, and reports what it answered or why it did not.

use crate::wire::{Event, FromValue, Halt, Request, Summary, ToValue, Trial, Value};
use crate::{console, link, panics, stand_in, tests};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::process::{ExitCode, Termination};
use std::time::Duration;

/// Each report restarts the grader's clock, so a slow function is not taken for an endless one.
const ANSWERS_PER_REPORT: usize = 100;
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

pub type Function = (&'static str, fn(&mut Invocation));

thread_local! {
    static SERVING: Cell<bool> = const { Cell::new(false) };
}

/// One call: its arguments on the way in, and its answer on the way out.
pub struct Invocation {
    pub generator: Pcg64,
    args: std::vec::IntoIter<Value>,
    answer: Vec<Value>,
}

impl Invocation {
    #[inline(never)]
    pub fn take<T: FromValue>(&mut self) -> T {
        unpack(self.take_value())
    }

    pub(crate) fn take_value(&mut self) -> Value {
        self.args.next().unwrap_or(Value::UNIT)
    }

    /// Gives the result first, and then each `&mut` argument as the function left it.
    pub fn give(&mut self, value: &dyn ToValue) {
        self.answer.push(value.to_value());
    }

    /// For `main` and tests, which may return a `Result` or an exit code.
    #[inline(never)]
    pub fn terminate(&mut self, status: impl Termination) {
        if status.report() != ExitCode::SUCCESS {
            exit(1);
        }
        self.give(&());
    }
}

#[inline(never)]
pub(crate) fn unpack<T: FromValue>(value: Value) -> T {
    let wanted = std::any::type_name::<T>();
    T::from_value(value).unwrap_or_else(|| halt(Halt::WrongType { wanted: wanted.to_owned() }))
}

/// A lone result travels as itself; with `&mut` arguments it is the first of a tuple.
fn pack(answer: &mut Vec<Value>) -> Value {
    if answer.len() == 1 { answer.remove(0) } else { Value::Tuple(std::mem::take(answer)) }
}

/// The probe's `main`. A program that calls `main` again reaches its own, through `own_main`.
pub fn serve(functions: &'static [Function], own_main: fn()) {
    if SERVING.replace(true) {
        return own_main();
    }
    panics::listen(|| SERVING.get());
    link::send(&Event::Flushes);
    loop {
        let request: Request = link::receive();
        stand_in::begin_request(functions, request.most_scripted_calls);
        for trial in request.trials {
            let summary = match functions.get(request.function) {
                Some((_, function)) => run(function, trial),
                None => run(&|call| tests::call(request.function - functions.len(), call), trial),
            };
            link::send(&Event::Finished { summary });
        }
    }
}

/// A panic on this thread is then that of the call itself.
pub(crate) fn make_calls_on_this_thread() {
    SERVING.set(true);
}

/// Fills the table's place of a function that the program lacks.
pub fn absent(_: &mut Invocation) {}

fn run(function: &dyn Fn(&mut Invocation), mut trial: Trial) -> Summary {
    stand_in::begin_trial(trial.slots);
    console::forget_input();
    panics::forget();
    let fresh = Pcg64::seed_from_u64(trial.seed);
    let mut call = Invocation { generator: fresh.clone(), args: Vec::new().into_iter(), answer: Vec::new() };
    let (mut answers, mut halt) = (Vec::new(), None);
    for _ in 0..trial.times {
        if answers.len() == ANSWERS_PER_REPORT {
            link::send(&Event::Returned { answers: std::mem::take(&mut answers) });
            stand_in::note_report();
        }
        call.args =
            if trial.times == 1 { std::mem::take(&mut trial.args) } else { trial.args.clone() }.into_iter();
        if panic::catch_unwind(AssertUnwindSafe(|| function(&mut call))).is_err() {
            halt = panics::take_cause().or(Some(Halt::Exited { code: 101 }));
            break;
        }
        answers.push(pack(&mut call.answer));
    }
    let halt = panics::take_broken_body().or(halt);
    Summary { answers, halt, generator_unused: call.generator == fresh, ..stand_in::summary() }
}

/// The panic that this thread has just caught.
pub(crate) fn take_panic() -> Option<Halt> {
    panics::take_caught()
}

/// Ends the call as a panic at that place would.
pub(crate) fn fail_at(message: String, file: &str, line: u32) -> ! {
    panics::set_own(Halt::Panicked { message, file: file.to_owned(), line });
    panic::resume_unwind(Box::new(()))
}

pub(crate) fn halt(halt: Halt) -> ! {
    let halt = panics::take_broken_body().unwrap_or(halt);
    let summary = Summary { halt: Some(halt), ..stand_in::summary() };
    link::send(&Event::Finished { summary });
    link::hang_up()
}

/// In place of `std::process::exit`, which is a fair way for a `main` to end.
pub fn exit(code: i32) -> ! {
    halt(Halt::Exited { code })
}

/// In place of `std::thread::sleep`: a pause for effect costs no time, however often it is made.
pub fn sleep(duration: Duration) {
    if duration > LONGEST_SLEEP {
        halt(Halt::Slept);
    }
}

/// A generator travels as a number that stands for its state, and arrives seeded with that number.
impl ToValue for Pcg64 {
    #[inline(never)]
    fn to_value(&self) -> Value {
        self.clone().next_u64().to_value()
    }
}

impl FromValue for Pcg64 {
    fn from_value(value: Value) -> Option<Self> {
        u64::from_value(value).map(Pcg64::seed_from_u64)
    }
}
