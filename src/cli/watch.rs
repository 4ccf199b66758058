//! `kata watch`: checks again at each save.
//!
//! It looks at the files ten times a second. That works with every editor and on shared
//! folders, where a file system's events do not come, and a kata has only a few small files.

use super::context::Context;
use super::{Outcome, check, daily, output};
use crate::build::Workshop;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::pipeline::{Grader, Options, STACK_BYTES};
use crate::read::{LARGEST_SOURCE, is_litter};
use crate::report::terminal;
use crate::result::{Grade, Standing};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, SystemTime};

const LOOK_EVERY: Duration = Duration::from_millis(100);
const LOOK_WHILE_CHECKING: Duration = Duration::from_millis(20);
/// An editor may save in several steps.
const SETTLES_IN: Duration = Duration::from_millis(80);

type Look = Vec<(PathBuf, Option<SystemTime>, Vec<u8>)>;

/// With the contents, since some file systems keep times to the second only.
fn look(folder: &Path) -> Look {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(3).sort_by_file_name().into_iter();
    let files = walk.filter_entry(|file| !is_litter(&file.file_name().to_string_lossy())).flatten();
    let seen = files.filter_map(|file| {
        let found = file.path().metadata().ok().filter(|found| found.is_file())?;
        let extension = file.path().extension()?.to_str()?.to_owned();
        let is_source = extension == "rs" && found.len() <= LARGEST_SOURCE;
        let is_editors = extension.ends_with(['~', '#'])
            || extension.contains("tmp")
            || ["swp", "bak"].contains(&&*extension);
        let contents = if is_source { std::fs::read(file.path()).unwrap_or_default() } else { Vec::new() };
        (!is_editors).then(|| (file.into_path(), found.modified().ok(), contents))
    });
    seen.collect()
}

/// The terminal, with single keys, for as long as this lives.
struct Screen {
    has_keys: bool,
    told_to_end: Arc<AtomicBool>,
}

enum Wish {
    Hint,
    List,
    Next,
    Redraw,
    Quit,
}

impl Screen {
    fn open() -> Screen {
        let told_to_end = Arc::new(AtomicBool::new(false));
        for signal in signal_hook::consts::TERM_SIGNALS {
            let _ = signal_hook::flag::register(*signal, told_to_end.clone());
        }
        let is_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        Screen { has_keys: is_terminal && crossterm::terminal::enable_raw_mode().is_ok(), told_to_end }
    }

    fn show(&self, text: &str) {
        use crossterm::{cursor::MoveTo, terminal::Clear, terminal::ClearType};
        if self.has_keys {
            let _ = crossterm::execute!(std::io::stdout(), MoveTo(0, 0), Clear(ClearType::All));
        }
        output::print(&if self.has_keys { text.replace('\n', "\r\n") } else { format!("{text}\n\n") });
        let _ = std::io::stdout().flush();
    }

    fn wish(&self, patience: Duration) -> Option<Wish> {
        if self.told_to_end.load(Relaxed) {
            return Some(Wish::Quit);
        }
        if !self.has_keys {
            std::thread::sleep(patience);
            return None;
        }
        match event::poll(patience).and_then(|has_event| has_event.then(event::read).transpose()) {
            Ok(Some(Event::Key(key))) if key.kind == KeyEventKind::Press => Some(match key.code {
                KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => Wish::Quit,
                KeyCode::Char('q' | 'Q') => Wish::Quit,
                KeyCode::Char('h' | 'H') => Wish::Hint,
                KeyCode::Char('l' | 'L') => Wish::List,
                KeyCode::Char('n' | 'N') => Wish::Next,
                _ => Wish::Redraw,
            }),
            Ok(Some(Event::Resize(..))) => Some(Wish::Redraw),
            Ok(_) => None,
            Err(_) => Some(Wish::Quit),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.has_keys {
            let _ = crossterm::terminal::disable_raw_mode();
            output::print("\n");
        }
    }
}

struct Session<'a> {
    context: &'a Context,
    kata: &'a Kata,
    screen: &'a Screen,
    checks: u32,
    latest: Option<Result<Grade>>,
}

impl Session<'_> {
    /// `below` is what a key has asked for.
    fn draw(&self, below: &str, is_checking: bool) -> Result<()> {
        let folder = self.context.work()?.folder(self.kata);
        let file = |name: &str| output::shown(&folder.join(name));
        let advice = match self.latest.as_ref().and_then(|latest| latest.as_ref().ok()) {
            Some(grade) if grade.is_complete() => {
                format!(
                    "`{} pack` makes the zip to hand in. Press l for what is left, or n for the next kata.",
                    output::program()
                )
            }
            Some(grade) => match grade
                .next_part()
                .filter(|part| self.checks == 1 || part.standing == Standing::NotStarted)
            {
                Some(part) => format!("Read {}, then edit {} and save.", file("README.md"), file(&part.file)),
                None => String::new(),
            },
            None => String::new(),
        };
        let below = output::fitted(if below.is_empty() { &advice } else { below });
        let view =
            output::view(false, self.context.command_for("check", self.kata), below.lines().count() + 2);
        let report = match &self.latest {
            // The score must not scroll away.
            Some(Ok(grade)) => {
                terminal::coloured(grade, &view).split_inclusive('\n').take(view.height).collect()
            }
            Some(Err(error)) => output::fitted(&error.to_string()) + "\n",
            None => format!("{}\n", self.kata.title),
        };
        let state = if is_checking {
            "checking...".to_owned()
        } else {
            format!("check {}; watching for saves", self.checks)
        };
        let keys = if self.screen.has_keys { "   h hint   l list   n next kata   q quit" } else { "" };
        if self.screen.has_keys || !is_checking {
            self.screen.show(&format!(
                "{report}\n{below}{}[{state}]{keys}",
                if below.is_empty() { "" } else { "\n" }
            ));
        }
        Ok(())
    }

    /// True if the next kata is wanted.
    fn run(&mut self, workshop: &Workshop) -> Result<bool> {
        let (work, kata, options) = (self.context.work()?, self.kata, Options::default());
        let (grader, folder) = (Grader::new(workshop, kata), work.folder(kata));
        let check = || grader.grade(&check::read_work(work, kata)?, &options);
        let stop = |running: Option<ScopedJoinHandle<Result<Grade>>>| {
            workshop.cancel.set(running.is_some());
            drop(running.map(ScopedJoinHandle::join));
            workshop.cancel.set(false);
        };
        std::thread::scope(|scope| {
            let (mut checked, mut running): (Option<Look>, Option<ScopedJoinHandle<_>>) = (None, None);
            let mut is_due = true;
            loop {
                let now = look(&folder);
                if checked.as_ref() != Some(&now) || is_due {
                    stop(running.take());
                    is_due = true;
                    if checked.is_some() {
                        std::thread::sleep(SETTLES_IN);
                    }
                    if now == look(&folder) {
                        (checked, is_due) = (Some(now), false);
                        running = std::thread::Builder::new()
                            .stack_size(STACK_BYTES)
                            .spawn_scoped(scope, check)
                            .ok();
                        self.draw("", true)?;
                    }
                }
                if let Some(finished) = running.take_if(|running| running.is_finished()) {
                    let outcome = finished.join().unwrap_or_else(|_| Err(Error::bug()));
                    if matches!(outcome, Err(Error::Cancelled)) {
                        is_due = true;
                        continue;
                    }
                    outcome.iter().for_each(|grade| check::remember(work, grade, &options));
                    (self.checks, self.latest) = (self.checks + 1, Some(outcome.map(Grade::redacted)));
                    self.draw("", false)?;
                }
                let below = match (
                    self.screen.wish(if running.is_some() { LOOK_WHILE_CHECKING } else { LOOK_EVERY }),
                    &self.latest,
                ) {
                    (None, _) => continue,
                    (Some(wish @ (Wish::Quit | Wish::Next)), _) => {
                        stop(running);
                        return Ok(matches!(wish, Wish::Next));
                    }
                    (Some(Wish::Hint), Some(Ok(grade))) => crate::work::next_hint(work, grade, None),
                    (Some(Wish::List), _) => {
                        daily::progress_list(self.context, workshop).unwrap_or_else(|error| error.to_string())
                    }
                    (Some(Wish::Hint | Wish::Redraw), _) => String::new(),
                };
                self.draw(&below, running.is_some())?;
            }
        })
    }
}

pub(crate) fn run(context: &Context, mut kata: Kata) -> Result<Outcome> {
    let (all, workshop) = (context.katas()?, output::open_workshop()?);
    let (katas, screen) = (context.work()?.katas(&all), Screen::open());
    while (Session { context, kata: &kata, screen: &screen, checks: 0, latest: None }).run(&workshop)? {
        let after = katas.iter().skip_while(|other| other.id != kata.id).nth(1);
        kata = after.or(katas.first()).map_or(kata.clone(), |next| Kata::clone(next));
    }
    Ok(Outcome::Good)
}
