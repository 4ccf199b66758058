//! `kata watch`: the loop that checks again at each save, and what it draws.
//!
//! It looks at the files many times a second. That works with every editor and on shared
//! folders, where a file system's events do not come, and a kata has only a few small files.

mod saves;
mod screen;

use super::context::Context;
use super::greetings::{self, NextKata, Notice};
use super::{Outcome, list, output, own_work, trace};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::judge::{Options, STACK_BYTES};
use crate::pipeline::{Calls, Grader, Preview, Trace};
use crate::report::terminal::{self, View};
use crate::result::{Failure, Grade, Standing};
use crate::student::{Work, next_hint};
use saves::WatchedFolder;
use screen::{Request, Screen};
use std::thread::{Scope, ScopedJoinHandle};
use std::time::Duration;

/// How long an editor may take to save in several steps. A file may be missing until then.
const SAVING_TAKES: Duration = Duration::from_millis(80);

const LOOK_WHILE_CHECKING: Duration = Duration::from_millis(3);

/// Watches this kata, and then each next one that is asked for, until the user quits.
pub(crate) fn run(context: &Context, mut kata: Kata) -> Result<Outcome> {
    let all = context.katas()?;
    let builder = output::open_builder()?;
    let work = context.work()?;
    let katas = work.katas(all);
    let screen = Screen::open();
    // The screen is cleared, so the first kata shows these again.
    let mut messages = context.skeleton_messages.clone();
    loop {
        let mut session = Session {
            context,
            work,
            builder: &builder,
            kata: &kata,
            screen: &screen,
            checks: 0,
            latest: None,
            trace: None,
            has_shown_failure: false,
            notice: Notice::at_start(context, std::mem::take(&mut messages)),
        };
        if session.run() == Ending::Quit {
            return Ok(Outcome::Good);
        }
        let following = katas.iter().skip_while(|other| other.id != kata.id).nth(1);
        if let Some(next) = following.or(katas.first()) {
            kata = Kata::clone(next);
        }
    }
}

/// Why the watching of a kata ended.
#[derive(PartialEq)]
enum Ending {
    NextKata,
    Quit,
}

/// The watching of one kata.
struct Session<'a> {
    context: &'a Context,
    work: &'a Work,
    builder: &'a Builder,
    kata: &'a Kata,
    screen: &'a Screen,
    /// How many checks have ended.
    checks: u32,
    /// The result of the last of them.
    latest: Option<Result<Grade>>,
    /// It is shown in place of the report, until the next key or save.
    trace: Option<Trace>,
    /// Whether the running check has shown a failure.
    has_shown_failure: bool,
    notice: Notice,
}

impl Session<'_> {
    fn run(&mut self) -> Ending {
        let Session { work, builder, kata, .. } = *self;
        let grader = Grader::new(builder, kata);
        // A failure is shown at once, and its score may rise when the search for near misses ends.
        let (sender, previews) = std::sync::mpsc::channel();
        let show_early = |preview| drop(sender.send(preview));
        let check = || {
            let submission = own_work::read(work, kata).inspect_err(|_| std::thread::sleep(SAVING_TAKES))?;
            Ok(grader.run(&submission, &Options::default(), Some(&show_early))?.grade)
        };
        let mut folder = WatchedFolder::new(work.folder(kata));
        std::thread::scope(|scope| {
            let mut background = Background { scope, builder, running: None };
            loop {
                if self.notice.look_for_edits(self.context) {
                    self.draw("", &background);
                }
                // A check starts at once, and is thrown away if the files change again.
                if folder.take_change() {
                    background.cancel();
                    previews.try_iter().for_each(drop);
                    self.has_shown_failure = false;
                    self.trace = None;
                    self.notice.check_starts();
                    background.start(check);
                    self.screen.scroll_to_top();
                    self.draw("", &background);
                }
                let result = background.take_result();
                for preview in previews.try_iter() {
                    self.take_preview(preview, &background);
                }
                if let Some(result) = result {
                    if matches!(result, Err(Error::Cancelled)) {
                        folder.check_again();
                        continue;
                    }
                    self.keep(result);
                    self.draw("", &background);
                }
                let timeout = if background.is_running() { LOOK_WHILE_CHECKING } else { folder.pause() };
                if let Some(ending) = self.answer_request(&grader, &background, timeout) {
                    background.cancel();
                    return ending;
                }
            }
        })
    }

    fn take_preview(&mut self, preview: Preview, background: &Background) {
        match preview {
            Preview::Failure { part, failure } => self.show_first_failure(&part, &failure),
            Preview::Grade(grade) => {
                self.has_shown_failure = true;
                self.latest = Some(Ok(grade.redacted()));
                self.draw("", background);
            }
        }
    }

    fn show_first_failure(&mut self, part: &str, failure: &Failure) {
        if self.has_shown_failure || !self.screen.has_keys {
            return;
        }
        self.has_shown_failure = true;
        let text = terminal::first_failure(part, failure, &output::view(String::new(), 2));
        self.screen.show(&text, "\n[checking...]  q quit");
    }

    /// Keeps the result of a check that has ended.
    fn keep(&mut self, result: Result<Grade>) {
        if let Ok(grade) = &result {
            own_work::remember(self.work, grade, &Options::default());
        }
        self.checks += 1;
        self.latest = Some(result.map(Grade::redacted));
    }

    /// Waits a moment for a key, and shows what it asks for. Returns the ending, if it asks for one.
    fn answer_request(
        &mut self,
        grader: &Grader,
        background: &Background,
        timeout: Duration,
    ) -> Option<Ending> {
        let request = self.screen.wait_for_request(timeout)?;
        self.screen.scroll_to_top();
        let was_tracing = self.trace.take().is_some();
        let answer = match request {
            Request::Quit => return Some(Ending::Quit),
            Request::NextKata => return Some(Ending::NextKata),
            Request::Hint => self.hint(),
            Request::Trace if was_tracing => String::new(),
            Request::Trace => {
                self.draw("Tracing...", background);
                self.make_trace(grader)
            }
            Request::List => {
                list::progress_list(self.context, self.builder).unwrap_or_else(|error| error.to_string())
            }
            Request::Redraw => String::new(),
        };
        self.draw(&answer, background);
        None
    }

    /// Keeps a trace of the failing call. Returns the words that say why there is none, or else nothing.
    fn make_trace(&mut self, grader: &Grader) -> String {
        let submission = own_work::read(self.work, self.kata);
        match submission
            .and_then(|submission| grader.trace(&submission, &Options::default(), Calls::WithoutSetup))
        {
            Ok(Trace::Nothing(why)) => return why,
            Ok(trace) => self.trace = Some(trace),
            Err(error) => return error.to_string(),
        }
        String::new()
    }

    fn hint(&self) -> String {
        let Some(Ok(grade)) = &self.latest else { return String::new() };
        next_hint(self.work, grade, None)
    }

    /// Shows the latest report. Below it goes the answer to a key, or advice if that is empty.
    fn draw(&self, answer: &str, background: &Background) {
        if background.is_running() && !self.screen.has_keys {
            return;
        }
        if let Some(trace) = &self.trace {
            let view = output::view(self.context.command_for("check", self.kata), 1);
            self.screen.show(
                &trace::text(trace, &View { height: usize::MAX, ..view }),
                "[trace; watching for saves]  t back to the report  q quit",
            );
            return;
        }
        let advice = self.advice();
        let mut below = output::fitted(if answer.is_empty() { &advice } else { answer });
        let notice = self.notice.lines();
        let report = self.report(notice.lines().count() + below.lines().count() + 2);
        if !below.is_empty() {
            below.push('\n');
        }
        let state = if background.is_running() {
            "checking...".to_owned()
        } else {
            format!("check {}; watching for saves", self.checks)
        };
        let keys = if self.screen.has_keys { "  h hint  t trace  l list  n next kata  q quit" } else { "" };
        self.screen.show(&format!("{notice}{report}"), &format!("\n{below}[{state}]{keys}"));
    }

    /// The latest result. It is folded if `spare` lines would not fit below it.
    fn report(&self, spare: usize) -> String {
        let view = output::view(self.context.command_for("check", self.kata), spare);
        match &self.latest {
            Some(Ok(grade)) => terminal::coloured(grade, &view),
            Some(Err(error)) => output::fitted(&error.to_string()) + "\n",
            None => format!("{}\n", self.kata.title),
        }
    }

    /// What to do next. It is empty while the student is in the middle of a part.
    fn advice(&self) -> String {
        let Some(Ok(grade)) = &self.latest else { return String::new() };
        if let Ok(Some(ending)) = greetings::ending(self.context, self.kata, grade, NextKata::ByKey) {
            return ending;
        }
        if let Some(fix) = own_work::where_to_fix(grade, &self.work.folder(self.kata)) {
            return format!("{fix} and save.");
        }
        let Some(part) = grade.next_part() else { return String::new() };
        if self.checks > 1 && part.standing != Standing::NotStarted {
            return String::new();
        }
        let start = format!("{} and save.", own_work::where_to_start(part, &self.work.folder(self.kata)));
        // A part that is not started leaves room on the screen, and follows one that has just passed.
        match crate::cli::tips::offer(self.context, self.kata, grade) {
            Some(offer) if part.standing == Standing::NotStarted => format!("{offer}\n{start}"),
            _ => start,
        }
    }
}

/// Runs one check at a time, on a thread of its own, so that keys and saves are noticed while it runs.
struct Background<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    builder: &'env Builder,
    running: Option<ScopedJoinHandle<'scope, Result<Grade>>>,
}

impl<'scope> Background<'scope, '_> {
    fn start(&mut self, check: impl FnOnce() -> Result<Grade> + Send + 'scope) {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        self.running = thread.spawn_scoped(self.scope, check).ok();
    }

    fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Cancels the running check, if there is one, and waits for it to end.
    fn cancel(&mut self) {
        let Some(thread) = self.running.take() else { return };
        self.builder.cancel.set(true);
        let _ = thread.join();
        self.builder.cancel.set(false);
    }

    /// The result of the check, once, if it has ended.
    fn take_result(&mut self) -> Option<Result<Grade>> {
        let thread = self.running.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(Error::bug())))
    }
}
