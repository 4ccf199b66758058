//! Switches a function, at run time, between the student's own code, a script and the grader's answer.

use crate::link;
use crate::probe::{self, Function};
use crate::wire::{Answer, Call, Event, FromValue, Halt, Slot, Source, Summary, ToValue, Value};
use rand::Rng;
use rand_pcg::Pcg64;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

/// Past this many different calls, a new one only adds to the count of its function's last.
const LONGEST_LOG: usize = 100;

#[derive(Default)]
struct State {
    functions: &'static [Function],
    most_scripted_calls: u32,
    /// The grader's answers to pure calls, by the bytes of the question.
    remembered: HashMap<Vec<u8>, Value>,
    trial: TrialState,
}

#[derive(Default)]
struct TrialState {
    slots: Vec<Slot>,
    script_positions: HashMap<usize, usize>,
    /// How many stand-ins are under way.
    depth: usize,
    calls: Vec<Call>,
    call_positions: HashMap<Vec<u8>, usize>,
    generators: HashSet<u64>,
    generator_copied: bool,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

pub(crate) fn begin_request(functions: &'static [Function], most_scripted_calls: u32) {
    STATE.set(State { functions, most_scripted_calls, ..State::default() });
}

pub(crate) fn begin_trial(slots: Vec<Slot>) {
    STATE.with_borrow_mut(|state| state.trial = TrialState { slots, ..TrialState::default() });
}

pub(crate) fn summary() -> Summary {
    let trial = STATE.with_borrow_mut(|state| std::mem::take(&mut state.trial));
    Summary { calls: trial.calls, generator_copied: trial.generator_copied, ..Summary::default() }
}

#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Not a stand-in in this trial.
    Unwatched,
    Own,
    Script,
    Grader,
}

/// One call to a function that can have a stand-in. The generated wrapper gives it the
/// arguments, asks whether it has [`answered`](Self::answered), and else calls the student's code.
pub struct Switch {
    function: usize,
    route: Route,
    nested: bool,
    logged: bool,
    args: Vec<Value>,
    seed: u64,
    answer: Vec<Value>,
}

impl Switch {
    pub fn new(function: usize) -> Switch {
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
            trial.depth += usize::from(route != Route::Unwatched);
            Switch { function, route, nested, logged, args: Vec::new(), seed: 0, answer: Vec::new() }
        })
    }

    pub fn arg(&mut self, value: &dyn ToValue) {
        if self.logged || self.route == Route::Grader {
            self.args.push(value.to_value());
        }
    }

    /// A stand-in moves the generator on, as the real function would.
    pub fn generator(&mut self, generator: &mut Pcg64) {
        self.seed = match self.route {
            Route::Own | Route::Unwatched => generator.clone().next_u64(),
            Route::Script | Route::Grader => generator.next_u64(),
        };
        if self.logged {
            STATE.with_borrow_mut(|State { trial, .. }| {
                trial.generator_copied |= !trial.generators.insert(self.seed);
            });
        }
    }

    /// If so, [`take`](Self::take) has the result, and then each of the `changed` `&mut` arguments.
    pub fn answered(&mut self, changed: usize) -> bool {
        let answer = match self.route {
            Route::Own | Route::Unwatched => return false,
            Route::Script => self.next_in_script(),
            Route::Grader => self.ask_grader(),
        };
        self.log(Some(&answer));
        self.answer = match answer {
            Value::Tuple(values) if changed > 0 => values,
            answer => vec![answer],
        };
        self.answer.reverse();
        true
    }

    #[inline(never)]
    pub fn take<T: FromValue>(&mut self) -> T {
        probe::unpack(self.answer.pop().unwrap_or(Value::UNIT))
    }

    /// Notes what the student's own code answered.
    pub fn returned(&mut self, answer: &[&dyn ToValue]) {
        if self.logged {
            self.log(Some(&probe::pack(&mut answer.iter().map(|value| value.to_value()).collect())));
        }
    }

    fn next_in_script(&self) -> Value {
        let next = STATE.with_borrow_mut(|state| {
            let position = state.trial.script_positions.entry(self.function).or_default();
            *position += 1;
            let slot = state.trial.slots.iter().find(|slot| slot.function == self.function);
            match slot.map(|slot| &slot.direct) {
                Some(Source::Script { answers }) if *position <= state.most_scripted_calls as usize => {
                    Ok(answers.get(*position - 1).or(answers.last()).cloned().unwrap_or(Value::UNIT))
                }
                _ => Err(state.functions[self.function].0.to_owned()),
            }
        });
        next.unwrap_or_else(|function| probe::halt(Halt::TooManyCalls { function }))
    }

    fn key(&self, last: &Value) -> Vec<u8> {
        let mut key = Vec::with_capacity(64);
        key.extend(self.function.to_le_bytes());
        self.args.iter().chain([last]).for_each(|value| value.write(&mut key));
        key
    }

    fn ask_grader(&self) -> Value {
        let key = self.key(&Value::Bool(self.nested));
        STATE.with_borrow_mut(|state| {
            if let Some(known) = state.remembered.get(&key) {
                return known.clone();
            }
            let (function, seed, nested) = (self.function, self.seed, self.nested);
            link::send(&Event::Asks { function, args: self.args.clone(), seed, nested });
            let answer: Answer = link::receive();
            if answer.pure {
                state.remembered.insert(key, answer.value.clone());
            }
            answer.value
        })
    }

    fn log(&mut self, result: Option<&Value>) {
        if !std::mem::take(&mut self.logged) {
            return;
        }
        STATE.with_borrow_mut(|State { trial, functions, .. }| {
            let name = functions[self.function].0;
            let mut latest = trial.calls.iter_mut().rev().take(4);
            if let Some(same) = latest.find(|call| {
                call.args == self.args && call.result.as_ref() == result && call.function == name
            }) {
                return same.times = same.times.saturating_add(1);
            }
            let key = self.key(result.unwrap_or(&Value::UNIT));
            let full = (trial.calls.len() >= LONGEST_LOG && !trial.call_positions.contains_key(&key))
                .then(|| trial.calls.iter().rposition(|call| call.function == name));
            let position = match full.flatten() {
                Some(last) => last,
                None => *trial.call_positions.entry(key).or_insert(trial.calls.len()),
            };
            match trial.calls.get_mut(position) {
                Some(call) => call.times = call.times.saturating_add(1),
                None => trial.calls.push(Call {
                    function: name.to_owned(),
                    args: std::mem::take(&mut self.args),
                    result: result.cloned(),
                    times: 1,
                }),
            }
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
