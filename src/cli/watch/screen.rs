//! The terminal of `kata watch`: what it shows, and the keys that are pressed.

use crate::cli::output;
use crate::text::{counted, joined};
use crossterm::cursor::MoveTo;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{Clear, ClearType};
use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const FEWEST_LINES: usize = 5;
const LINES_A_PAGE: isize = 10;

/// The terminal, which gives single keys for as long as this lives.
pub(super) struct Screen {
    /// False where the input or the output is not a terminal.
    pub(super) has_keys: bool,
    told_to_end: Arc<AtomicBool>,
    shown: RefCell<Shown>,
}

/// What is on the screen.
#[derive(Default)]
struct Shown {
    /// It scrolls, if it is too long.
    text: String,
    /// It stays at the bottom.
    footer: String,
    /// How many lines of the text are scrolled away.
    above: usize,
}

impl Shown {
    /// As much as fits in this many lines, with a line that says if there is more.
    fn fitted(&mut self, height: usize) -> String {
        // A footer that would take the whole screen scrolls too, but for its last line.
        let whole = format!("{}{}", self.text, self.footer);
        let mut lines: Vec<&str> = whole.lines().collect();
        if lines.len() <= height {
            self.above = 0;
            return whole;
        }
        let fixed =
            Some(self.footer.lines().count()).filter(|count| count + FEWEST_LINES < height).unwrap_or(1);
        let mut footer = lines.split_off(lines.len() - fixed);
        footer.retain(|line| !line.is_empty());
        let room = height.saturating_sub(footer.len() + 1).clamp(1, lines.len().max(1));
        self.above = self.above.min(lines.len().saturating_sub(room));
        let more = match lines.len().saturating_sub(self.above + room) {
            0 => format!("-- {} above; scroll with the arrow keys --", counted(self.above, "line")),
            below => format!("-- {} below; scroll with the arrow keys --", counted(below, "more line")),
        };
        joined(lines.into_iter().skip(self.above).take(room).chain([more.as_str()]).chain(footer), "\n")
    }
}

/// What the user asks for.
pub(super) enum Request {
    Hint,
    Trace,
    List,
    NextKata,
    Redraw,
    Quit,
}

impl Screen {
    pub(super) fn open() -> Screen {
        let told_to_end = Arc::new(AtomicBool::new(false));
        for signal in signal_hook::consts::TERM_SIGNALS {
            let _ = signal_hook::flag::register(*signal, told_to_end.clone());
        }
        let is_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
        let has_keys = is_terminal && crossterm::terminal::enable_raw_mode().is_ok();
        Screen { has_keys, told_to_end, shown: RefCell::default() }
    }

    /// Shows the text in place of what was there, or after it where there is no terminal.
    pub(super) fn show(&self, text: &str, footer: &str) {
        let above = self.shown.borrow().above;
        self.shown.replace(Shown { text: text.to_owned(), footer: footer.to_owned(), above });
        self.draw();
    }

    pub(super) fn scroll_to_top(&self) {
        self.shown.borrow_mut().above = 0;
    }

    fn scroll(&self, lines: isize) {
        let above = self.shown.borrow().above;
        self.shown.borrow_mut().above = above.saturating_add_signed(lines);
        self.draw();
    }

    fn draw(&self) {
        let mut shown = self.shown.borrow_mut();
        if self.has_keys {
            let text = shown.fitted(output::height());
            let _ = crossterm::execute!(std::io::stdout(), MoveTo(0, 0), Clear(ClearType::All));
            output::print(&text.replace('\n', "\r\n"));
        } else {
            output::print(&format!("{}{}\n\n", shown.text, shown.footer));
        }
        let _ = std::io::stdout().flush();
    }

    /// The user's next request, if one comes in time.
    pub(super) fn wait_for_request(&self, timeout: Duration) -> Option<Request> {
        if self.told_to_end.load(Relaxed) {
            return Some(Request::Quit);
        }
        if !self.has_keys {
            std::thread::sleep(timeout);
            return None;
        }
        match next_event(timeout) {
            Ok(Some(Event::Key(key))) if key.kind == KeyEventKind::Press => {
                let Some(lines) = scrolling_of(key) else { return Some(request_of(key)) };
                self.scroll(lines);
                None
            }
            Ok(Some(Event::Resize(..))) => Some(Request::Redraw),
            Ok(_) => None,
            Err(_) => Some(Request::Quit),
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

fn next_event(timeout: Duration) -> std::io::Result<Option<Event>> {
    if !event::poll(timeout)? {
        return Ok(None);
    }
    Ok(Some(event::read()?))
}

/// How many lines the key scrolls down.
fn scrolling_of(key: KeyEvent) -> Option<isize> {
    match key.code {
        KeyCode::Down | KeyCode::Char('j') => Some(1),
        KeyCode::Up | KeyCode::Char('k') => Some(-1),
        KeyCode::PageDown | KeyCode::Char(' ') => Some(LINES_A_PAGE),
        KeyCode::PageUp => Some(-LINES_A_PAGE),
        _ => None,
    }
}

fn request_of(key: KeyEvent) -> Request {
    match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => Request::Quit,
        KeyCode::Char('q' | 'Q') => Request::Quit,
        KeyCode::Char('h' | 'H') => Request::Hint,
        KeyCode::Char('t' | 'T') => Request::Trace,
        KeyCode::Char('l' | 'L') => Request::List,
        KeyCode::Char('n' | 'N') => Request::NextKata,
        _ => Request::Redraw,
    }
}
