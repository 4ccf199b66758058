//! Turns notes into the rows of a trace: one for each line that ran.

use super::notes::{Note, Notes};
use crate::syntax::last_name;

/// The name under which a function's result is noted.
pub(super) const RESULT: &str = "__result";
/// How the values start that tell a student nothing: a generator, and the standard streams.
const OPAQUE: [&str; 4] = ["Lcg128Xsl64", "Stdin", "Stdout", "Stderr"];

/// A piece of the student's code that notes are made about.
#[derive(Clone, PartialEq)]
pub(crate) struct Site {
    pub file: String,
    pub line: usize,
    pub last_line: usize,
    /// `name` or `Type::name`, if a call starts here.
    pub function: Option<String>,
    /// Whether that function has a `&mut` parameter.
    pub can_change: bool,
}

pub(crate) struct Variable {
    pub name: String,
    pub value: String,
}

/// One line of code, as it ran once.
pub(crate) struct Row {
    pub file: String,
    pub line: usize,
    /// Whether this is the first row of a call, whose variables are the parameters.
    pub starts_call: bool,
    pub variables: Vec<Variable>,
    pub events: Vec<Event>,
    /// Tells the calls apart.
    call: usize,
    /// The innermost pass that it is in.
    pass: Option<usize>,
}

/// What happened in a row.
#[derive(PartialEq)]
pub(crate) enum Event {
    Condition(bool),
    /// The pass of this number begins.
    Pass(usize),
    LoopEnded {
        passes: usize,
    },
    /// The text, in quotes.
    Prints(String),
    Returns(String),
    Panics,
}

/// One pass through a loop.
struct Pass {
    /// From 1.
    number: usize,
    is_last: bool,
    /// The pass of the loop around this one.
    outer: Option<usize>,
}

/// A loop that is under way.
struct Loop {
    site: Site,
    call: usize,
    pass: usize,
}

/// A call that is under way.
struct Call {
    id: usize,
    /// The latest site that it has reached.
    site: Site,
}

#[derive(Default)]
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    /// The trace stops before the call ends.
    pub is_cut: bool,
    /// The first row and the site of each call that comes from outside the student's code.
    outer_calls: Vec<(usize, Site)>,
    passes: Vec<Pass>,
    loops: Vec<Loop>,
    calls: Vec<Call>,
    is_panicking: bool,
}

impl Rows {
    pub fn of(notes: Notes, sites: &[Site]) -> Rows {
        let mut rows = Rows { is_cut: notes.is_cut, ..Rows::default() };
        for note in notes.notes {
            rows.take(note, sites);
        }
        if rows.is_cut {
            // These loops were only stopped, so their latest pass is of no special interest.
            for unfinished in &rows.loops {
                rows.passes[unfinished.pass].is_last = false;
            }
        }
        rows
    }

    /// Leaves out the constructors before a test's last call, and its earlier calls of that function. Returns how many.
    pub fn leave_out_setup(&mut self) -> usize {
        let calls = std::mem::take(&mut self.outer_calls);
        let mut left_out = 0;
        for [(start, site), (end, _)] in calls.array_windows().rev() {
            let name = last_name(site.function.as_deref().unwrap_or_default());
            let is_setup =
                ["new", "default"].contains(&name) || calls.last().is_some_and(|(_, last)| last == site);
            if is_setup && !site.can_change {
                self.rows.drain(*start..*end);
                left_out += 1;
            }
        }
        left_out
    }

    /// If the row is in a pass that is neither among the `first` of its loop nor the last: the outermost such pass.
    pub fn middle_pass(&self, row: &Row, first: usize) -> Option<usize> {
        let around = std::iter::successors(row.pass, |pass| self.passes[*pass].outer);
        around.filter(|pass| self.passes[*pass].number > first && !self.passes[*pass].is_last).last()
    }

    /// `None` for a note that makes no sense, which the student's code may have written itself.
    fn take(&mut self, note: Note, sites: &[Site]) -> Option<()> {
        let was_panicking = std::mem::take(&mut self.is_panicking);
        match note {
            Note::Call(site) => {
                if self.calls.is_empty() && sites.get(site)?.function.as_deref().is_some_and(is_asked_for) {
                    self.outer_calls.push((self.rows.len(), sites.get(site)?.clone()));
                }
                self.calls.push(Call { id: self.rows.len(), site: sites.get(site)?.clone() });
                self.row_at(sites.get(site)?)?.starts_call = true;
            }
            Note::Line(site) => {
                self.row_at(sites.get(site)?)?;
            }
            Note::Condition { site, holds } => {
                self.row_at(sites.get(site)?)?.events.push(Event::Condition(holds))
            }
            Note::Pass(site) => self.start_pass(sites.get(site)?)?,
            Note::EndOfLoop(site) => self.end_loop(sites.get(site)?)?,
            Note::Return(site) => {
                self.latest_row_or_at(sites.get(site)?)?;
            }
            Note::Leave => self.leave()?,
            Note::Panic => {
                self.is_panicking = true;
                if !was_panicking {
                    self.latest_row()?.events.push(Event::Panics);
                }
                self.leave()?;
            }
            Note::Value { name, text } => self.rows.last_mut()?.set(name, text),
            Note::Print { text, .. } => {
                self.latest_row()?.events.push(Event::Prints(format!("{:?}", text.trim_end_matches('\n'))));
            }
        }
        Some(())
    }

    /// The last row if it is about this site's line, or else a new one.
    fn row_at(&mut self, site: &Site) -> Option<&mut Row> {
        let call = self.calls.last_mut()?;
        call.site = site.clone();
        let is_same = self.rows.last().is_some_and(|row| row.call == call.id && row.line == site.line);
        if !is_same {
            self.add_row(site)?;
        }
        self.rows.last_mut()
    }

    fn add_row(&mut self, site: &Site) -> Option<()> {
        self.rows.push(Row {
            file: site.file.clone(),
            line: site.line,
            starts_call: false,
            variables: Vec::new(),
            events: Vec::new(),
            call: self.calls.last()?.id,
            pass: self.loops.last().map(|current| current.pass),
        });
        Some(())
    }

    /// The last row. If that is one of a helper that has returned, a new row for the site.
    fn latest_row_or_at(&mut self, site: &Site) -> Option<&mut Row> {
        if self.rows.last()?.call != self.calls.last()?.id {
            self.add_row(site)?;
        }
        self.rows.last_mut()
    }

    fn latest_row(&mut self) -> Option<&mut Row> {
        let site = self.calls.last()?.site.clone();
        self.latest_row_or_at(&site)
    }

    /// Ends the loop's current pass, and the loops inside it. Returns that pass, if there was one.
    fn end_pass(&mut self, site: &Site) -> Option<usize> {
        let call = self.calls.last()?.id;
        let depth = self.loops.iter().rposition(|open| open.call == call && open.site == *site)?;
        let pass = self.loops[depth].pass;
        self.loops.truncate(depth);
        Some(pass)
    }

    fn start_pass(&mut self, site: &Site) -> Option<()> {
        let mut number = 1;
        if let Some(previous) = self.end_pass(site) {
            self.passes[previous].is_last = false;
            number += self.passes[previous].number;
        }
        let pass = self.passes.len();
        self.passes.push(Pass { number, is_last: true, outer: self.loops.last().map(|outer| outer.pass) });
        self.loops.push(Loop { site: site.clone(), call: self.calls.last()?.id, pass });

        // The row of the loop's own line, with a `while`'s condition, becomes the first of the pass.
        let row = self.row_at(site)?;
        if row.events.last() == Some(&Event::Condition(true)) {
            row.events.pop();
        }
        if !row.events.is_empty() {
            self.add_row(site)?;
        }
        let row = self.rows.last_mut()?;
        row.pass = Some(pass);
        row.events.push(Event::Pass(number));
        Some(())
    }

    fn end_loop(&mut self, site: &Site) -> Option<()> {
        let passes = self.end_pass(site).map_or(0, |last| self.passes[last].number);
        self.add_row(&Site { line: site.last_line, ..site.clone() })?;
        self.rows.last_mut()?.events.push(Event::LoopEnded { passes });
        Some(())
    }

    fn leave(&mut self) -> Option<()> {
        let call = self.calls.pop()?;
        self.loops.retain(|open| open.call != call.id);
        Some(())
    }
}

/// `assert_eq!` and the end of a block call some methods by themselves.
pub(super) fn is_asked_for(function: &str) -> bool {
    let method = function.split_once("::").map_or("", |(_, method)| method);
    !["eq", "ne", "fmt", "drop", "clone", "hash"].contains(&method)
}

impl Row {
    fn set(&mut self, name: String, value: String) {
        if name == RESULT {
            self.events.push(Event::Returns(value));
            return;
        }
        // The lines of a method show the fields that they use.
        let is_opaque_self = name == "self" && value == "?";
        if is_opaque_self || OPAQUE.iter().any(|start| value.starts_with(start)) {
            return;
        }
        match self.variables.iter_mut().find(|variable| variable.name == name) {
            Some(variable) => variable.value = value,
            None => self.variables.push(Variable { name, value }),
        }
    }
}
