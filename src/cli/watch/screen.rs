//! The terminal of `kata watch`: what it shows, and the keys that are pressed.

use crate::cli::output;
use crossterm::cursor::MoveTo;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{Clear, ClearType};
use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// The terminal, which gives single keys for as long as this lives.
pub(super) struct Screen {
    /// False where the input or the output is not a terminal.
    pub(super) has_keys: bool,
    told_to_end: Arc<AtomicBool>,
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
        Screen { has_keys, told_to_end }
    }

    /// Shows the text in place of what was there, or after it where there is no terminal.
    pub(super) fn show(&self, text: &str) {
        if self.has_keys {
            let _ = crossterm::execute!(std::io::stdout(), MoveTo(0, 0), Clear(ClearType::All));
            output::print(&text.replace('\n', "\r\n"));
        } else {
            output::print(&format!("{text}\n\n"));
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
            Ok(Some(Event::Key(key))) if key.kind == KeyEventKind::Press => Some(request_of(key)),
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
