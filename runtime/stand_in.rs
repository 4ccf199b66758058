//! Switches a function, at run time, between the student's own code, a script and the grader's answer.

use crate::ahead::Ahead;
use crate::call_log::{CallBytes, CallLog};
use crate::link;
use crate::probe::{self, Function};
use crate::wire::{Answer, Event, FromValue, Halt, Slot, Source, Summary, ToValue, Value};
use rand::Rng;
use rand_pcg::Pcg64;
use std::cell::RefCell;
use std::collections::HashMap;

/// For how many different questions of a trial the answers are read ahead.
const MOST_READ_AHEAD: usize = 16;

/// What is kept during one request.
#[derive(Default)]
struct State {
    functions: &'static [Function],
    most_scripted_calls: u32,
    /// The grader's answers to pure calls, by the bytes of the question.
    remembered: HashMap<Vec<u8>, Value>,
    trial: TrialState,
}

impl State {
    fn name_of(&self, function: usize) -> &'static str {
        let (name, _) = self.functions[function];
        name
    }

    /// The next answer in a function's script, whose last one repeats. `None` after too many calls.
    fn next_scripted_answer(&mut self, function: usize) -> Option<Value> {
        let calls = &mut self.trial.script_positions[function];
        *calls += 1;
        if *calls > self.most_scripted_calls as usize {
            return None;
        }
        let slot = self.trial.slots.iter().find(|slot| slot.function == function)?;
        let Source::Script { answers } = &slot.direct else { return None };
        Some(answers.get(*calls - 1).or(answers.last()).cloned().unwrap_or(Value::UNIT))
    }
}

/// What is kept during one trial.
#[derive(Default)]
struct TrialState {
    slots: Vec<Slot>,
    /// How many answers of each function's script have been given.
    script_positions: Vec<usize>,
    /// How many stand-ins are under way.
    depth: usize,
    log: CallLog,
    /// By the bytes of the question.
    ahead: HashMap<Vec<u8>, Ahead>,
    /// How many calls have needed the grader since the last report.
    calls_for_grader: u32,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub(crate) fn begin_request(functions: &'static [Function], most_scripted_calls: u32) {
    STATE.set(State { functions, most_scripted_calls, ..State::default() });
}

pub(crate) fn begin_trial(slots: Vec<Slot>) {
    STATE.with_borrow_mut(|state| {
        let script_positions = vec![0; state.functions.len()];
        state.trial = TrialState { slots, script_positions, ..TrialState::default() };
    });
}

/// Some answers were reported, so the limit on calls starts again.
pub(crate) fn note_report() {
    STATE.with_borrow_mut(|state| state.trial.calls_for_grader = 0);
}

/// Ends the trial, and gives its log.
pub(crate) fn summary() -> Summary {
    let log = STATE.with_borrow_mut(|state| std::mem::take(&mut state.trial)).log;
    Summary { calls: log.calls, generator_copied: log.generator_copied, ..Summary::default() }
}

/// Who answers a call.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Not a stand-in in this trial.
    Unwatched,
    Own,
    Script,
    Grader,
}

/// One call to a function that can have a stand-in. Unless it is answered, the glue calls the student's code.
pub struct Switch {
    /// A stand-in has answered. [`take`](Self::take) then has the result, and each `&mut` argument after it.
    pub is_answered: bool,
    function: usize,
    route: Route,
    nested: bool,
    logged: bool,
    /// `None` if neither the log nor the grader needs the arguments, and after the call has been logged.
    call: Option<CallBytes>,
    seed: u64,
    /// The generator after the call, if the grader answers it.
    generator: Option<Pcg64>,
    answer: Vec<Value>,
}

impl Switch {
    /// `changed` is the number of `&mut` arguments. The glue passes everything at once, which is quicker to compile.
    pub fn new(
        function: usize,
        generators: &mut [&mut Pcg64],
        args: &[&dyn ToValue],
        changed: usize,
    ) -> Switch {
        let mut switch = Switch::routed(function);
        if switch.route == Route::Unwatched {
            return switch;
        }
        for generator in generators {
            switch.take_generator(generator);
        }
        if let Some(call) = &mut switch.call {
            for arg in args {
                arg.write(&mut call.bytes);
            }
        }
        match switch.route {
            Route::Own | Route::Unwatched => {}
            Route::Script => switch.keep_answer(switch.next_in_script(), changed),
            Route::Grader => switch.keep_answer(switch.ask_grader(), changed),
        }
        switch
    }

    fn routed(function: usize) -> Switch {
        STATE.with_borrow_mut(|State { trial, .. }| {
            let nested = trial.depth > 0;
            let slot = trial.slots.iter().find(|slot| slot.function == function);
            let route = match slot.map(|slot| if nested { &slot.nested } else { &slot.direct }) {
                None => Route::Unwatched,
                Some(Source::Own) => Route::Own,
                Some(Source::Script { .. }) => Route::Script,
                Some(Source::Grader) => Route::Grader,
            };
            let logged = !nested && slot.is_some_and(|slot| slot.logged);
            if route != Route::Unwatched {
                trial.depth += 1;
            }
            let needs_arguments = logged || route == Route::Grader;
            Switch {
                is_answered: false,
                function,
                route,
                nested,
                logged,
                call: if needs_arguments { Some(CallBytes::of(function)) } else { None },
                seed: 0,
                generator: None,
                answer: Vec::new(),
            }
        })
    }

    /// Takes the call's generator. A stand-in moves it on, as the real function would.
    fn take_generator(&mut self, generator: &mut Pcg64) {
        self.seed = match self.route {
            Route::Own | Route::Unwatched => generator.clone().next_u64(),
            Route::Script | Route::Grader => generator.next_u64(),
        };
        if self.route == Route::Grader {
            self.generator = Some(generator.clone());
        }
        if self.logged {
            STATE.with_borrow_mut(|state| state.trial.log.note_generator(self.seed));
        }
    }

    fn keep_answer(&mut self, answer: Value, changed: usize) {
        self.log(Some(&[&answer]));
        self.answer = match answer {
            Value::Tuple(values) if changed > 0 => values,
            answer => vec![answer],
        };
        self.answer.reverse();
        self.is_answered = true;
    }

    #[inline(never)]
    pub fn take<T: FromValue>(&mut self) -> T {
        probe::unpack(self.answer.pop().unwrap_or(Value::UNIT))
    }

    /// Notes what the student's own code answered.
    pub fn returned(&mut self, answer: &[&dyn ToValue]) {
        self.log(Some(answer));
    }

    fn next_in_script(&self) -> Value {
        let next = STATE.with_borrow_mut(|state| state.next_scripted_answer(self.function));
        next.unwrap_or_else(|| self.halt_for_too_many_calls())
    }

    fn halt_for_too_many_calls(&self) -> ! {
        let function = STATE.with_borrow(|state| state.name_of(self.function)).to_owned();
        probe::halt(Halt::TooManyCalls { function })
    }

    fn ask_grader(&self) -> Value {
        let answer = STATE.with_borrow_mut(|state| self.answer_of_grader(state));
        answer.unwrap_or_else(|| self.halt_for_too_many_calls())
    }

    /// `None` after too many calls. The grader counts them too, but does not see those that were read ahead.
    fn answer_of_grader(&self, state: &mut State) -> Option<Value> {
        let call = self.call.as_ref()?;
        let key = [&call.bytes[..], &[u8::from(self.nested)]].concat();
        if let Some(known) = state.remembered.get(&key) {
            return Some(known.clone());
        }
        let trial = &mut state.trial;
        trial.calls_for_grader += 1;
        if trial.calls_for_grader > state.most_scripted_calls {
            return None;
        }
        if let Some(answer) = trial.ahead.get_mut(&key).and_then(|ahead| ahead.take(self.seed)) {
            return Some(answer);
        }
        let Switch { function, seed, nested, .. } = *self;
        link::send(&Event::Asks { function, args: call.values(), seed, nested });
        let answer: Answer = link::receive();
        if answer.pure {
            state.remembered.insert(key, answer.value.clone());
        } else if let Some(generator) = &self.generator
            && (trial.ahead.len() < MOST_READ_AHEAD || trial.ahead.contains_key(&key))
        {
            trial.ahead.entry(key).or_default().refill(generator.clone());
        }
        Some(answer.value)
    }

    /// Adds the call to the trial's log, once. `answer` is the result and each `&mut` argument, or `None` after a panic.
    fn log(&mut self, answer: Option<&[&dyn ToValue]>) {
        if !self.logged {
            return;
        }
        let Some(mut call) = self.call.take() else { return };
        match answer {
            Some([result]) => result.write(&mut call.bytes),
            Some(values) => Value::write_tuple(values, &mut call.bytes),
            None => Value::UNIT.write(&mut call.bytes),
        }
        STATE.with_borrow_mut(|state| {
            let name = state.name_of(self.function);
            state.trial.log.add(name, call, answer.is_some());
        });
    }
}

impl Drop for Switch {
    fn drop(&mut self) {
        // A call that panicked is logged too: its arguments may be the cause.
        self.log(None);
        if self.route != Route::Unwatched {
            STATE.with_borrow_mut(|State { trial, .. }| trial.depth = trial.depth.saturating_sub(1));
        }
    }
}
