//! The report that a student reads: the score, a line for each part, and the one failure to look at next.

use super::page::{BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use super::{chart, failure};
use crate::result::{CheckGrade, CheckStatus, Grade, PartGrade, PartStatus, Standing};
use crate::text::{counted, joined, rounded};

pub struct View {
    pub width: usize,
    /// The lines that there is room for. Past them, the parts' lines are folded together.
    pub height: usize,
    pub verbose: bool,
    /// The command that made this report, without `--only`; `None` where it can't be run.
    pub command: Option<String>,
}

impl View {
    /// For a file or a log.
    pub fn full() -> View {
        View { width: 100, height: usize::MAX, verbose: true, command: None }
    }
}

/// With colour codes. `anstream` takes them out where they are not wanted.
pub fn coloured(grade: &Grade, view: &View) -> String {
    let page = [false, true].map(|folded| page(grade, view, folded));
    let fitting =
        page.iter().find(|page| view.verbose || page.lines.len() <= view.height).unwrap_or(&page[1]);
    fitting.lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn plain(grade: &Grade, view: &View) -> String {
    stripped(&coloured(grade, view))
}

/// One check's failure alone, for a format that has its own headings.
pub fn plain_failure(part: &PartGrade, check: &CheckGrade) -> String {
    let mut page = Page { width: 100, verbose: true, lines: Vec::new() };
    failure::write(&mut page, check);
    if let Some(mistake) = part.mistake.as_ref().filter(|_| part.next_check() == Some(check)) {
        page.fact("mistake", PLAIN, &mistake.to_string());
    }
    stripped(&page.lines.join("\n"))
}

/// Every failure of a part.
pub fn plain_failures(part: &PartGrade) -> String {
    joined(part.failed().map(|check| format!("{}\n{}", check.title, plain_failure(part, check))), "\n")
}

fn stripped(text: &str) -> String {
    anstream::adapter::strip_str(text)
        .to_string()
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

pub fn headline(grade: &Grade) -> String {
    let (extra, manual) = (grade.extra_score(), rounded(grade.max - grade.required_max()));
    let mut headline = format!(
        "{}: {} of {}",
        grade.kata,
        rounded((grade.score - extra).max(0.0)),
        counted(grade.required_max(), "point")
    );
    headline.extend((extra > 0.0).then(|| format!(", and {} extra", extra.min(grade.score))));
    headline.extend((manual > 0.0).then(|| format!(" ({manual} more are marked by hand)")));
    headline
}

fn page(grade: &Grade, view: &View, folded: bool) -> Page {
    let mut page = Page { width: view.width, verbose: view.verbose, lines: Vec::new() };
    page.paragraph(0, BOLD, &headline(grade));
    let next = grade.next_part().filter(|part| !part.is_untried_extra());
    if folded {
        write_folded_parts(&mut page, grade)
    } else {
        write_parts(&mut page, grade)
    }
    let deductions = grade
        .deductions
        .iter()
        .map(|deduction| (format!("{:<5}", format!("-{}", deduction.points)), &deduction.message));
    let remarks: Vec<(String, &String)> =
        deductions.chain(grade.notes.iter().map(|note| ("note ".to_owned(), note))).collect();
    let shown = if remarks.len() > 3 && next.is_some() { page.at_most(2) } else { usize::MAX };
    for (label, message) in remarks.iter().take(shown) {
        page.hanging(2, label, NOTICE, message);
    }
    if remarks.len() > shown {
        page.paragraph(7, DIM, &format!("and {} more; --verbose shows all", remarks.len() - shown));
    }
    let failures: Vec<(&PartGrade, &CheckGrade)> = match view.verbose {
        true => {
            let begun = grade
                .parts
                .iter()
                .filter(|part| part.standing != Standing::NotStarted || Some(*part) == next);
            begun.flat_map(|part| part.failed().map(move |check| (part, check))).collect()
        }
        false => Vec::from_iter(next.and_then(|part| Some((part, part.next_check()?)))),
    };
    for (part, check) in failures {
        page.gap();
        let has_run = matches!(part.standing, Standing::Fails | Standing::WorksButBreaksRule) && !check.rule;
        let heading =
            if has_run { format!("{}, at the check \"{}\"", part.id, check.title) } else { part.id.clone() };
        page.paragraph(0, BAD.bold(), &if view.verbose { heading } else { format!("Next: {heading}") });
        failure::write(&mut page, check);
        if let Some(mistake) = part.mistake.as_ref().filter(|_| part.next_check() == Some(check)) {
            page.fact("mistake", NOTICE.bold(), &mistake.to_string());
        }
        if let Some(command) = view
            .command
            .as_ref()
            .filter(|_| part.next_check() == Some(check) && part.standing != Standing::NotStarted)
        {
            // Never wrapped, so that it can be copied.
            page.line(styled(DIM, "  replay    ") + &styled(PLAIN, &format!("{command} --only {}", part.id)));
        }
    }
    let passed =
        grade.parts.iter().flat_map(|part| &part.checks).filter(|check| check.status == CheckStatus::Pass);
    for picture in passed.filter_map(|check| check.chart.as_ref()).filter(|_| next.is_none() || view.verbose)
    {
        page.gap();
        chart::write_picture(&mut page, picture);
    }
    if next.is_none() {
        page.gap();
        match grade.is_complete() {
            true => page.paragraph(0, GOOD.bold(), "Every required part above passes."),
            false => {
                page.paragraph(0, BOLD, "Every check passes. Mend the slips above to get those points back.")
            }
        }
    }
    page
}

fn mark(part: &PartGrade) -> (anstyle::Style, &'static str) {
    match (part.status, part.standing) {
        (PartStatus::Pass, _) => (GOOD, "ok"),
        (PartStatus::Manual, _) => (DIM, "--"),
        (_, Standing::NotStarted | Standing::Waits) => (DIM, ".."),
        _ => (BAD, "XX"),
    }
}

fn write_parts(page: &mut Page, grade: &Grade) {
    let name_width = grade.parts.iter().map(|part| part.id.len()).max().unwrap_or(0);
    for part in &grade.parts {
        let behaviour = || part.checks.iter().filter(|check| !check.rule);
        let passing = behaviour().filter(|check| check.status == CheckStatus::Pass).count();
        let mut state = match part.standing {
            Standing::Passes => String::new(),
            Standing::Fails => format!("{passing} of {} pass", counted(behaviour().count(), "check")),
            Standing::HandedIn if part.max == 0.0 => "only the instructor can grade it".to_owned(),
            Standing::HandedIn => format!("{} is there", part.file),
            Standing::NotHandedIn => format!("{} is not there yet", part.file),
            standing => standing.words().to_owned(),
        };
        state.extend(
            (part.standing == Standing::Fails && part.would_earn.is_some()).then_some("; breaks a rule"),
        );
        let score = if part.status == PartStatus::Manual { "?".to_owned() } else { part.score.to_string() };
        let points =
            format!("{score:>5} / {:<7}", format!("{}{}", part.max, if part.extra { " extra" } else { "" }));
        let (style, sign) = mark(part);
        let line = format!(" {:name_width$} {points} {state}", part.id);
        page.line(format!(
            "  {}{}",
            styled(style, sign),
            styled(if style == DIM { DIM } else { PLAIN }, line.trim_end())
        ));
        for check in part.checks.iter().take(if page.verbose { usize::MAX } else { 0 }) {
            let (style, sign) = match check.status {
                CheckStatus::Pass => (DIM, "ok "),
                CheckStatus::Fail => (BAD, "XX "),
                CheckStatus::Skip => (DIM, ".. "),
            };
            if matches!(part.standing, Standing::Fails | Standing::WorksButBreaksRule) {
                page.hanging(7, sign, style, &check.title);
            }
        }
    }
}

/// The same facts in fewer lines, when the failure needs the room.
fn write_folded_parts(page: &mut Page, grade: &Grade) {
    for sign in ["ok", "XX", ".."] {
        let parts: Vec<&PartGrade> = grade.parts.iter().filter(|part| mark(part).1 == sign).collect();
        let name = |part: &&PartGrade| {
            if sign == "XX" { format!("{} {}/{}", part.id, part.score, part.max) } else { part.id.clone() }
        };
        if let Some(first) = parts.first() {
            page.hanging(2, &format!("{sign} "), mark(first).0, &joined(parts.iter().map(name), ", "));
        }
    }
}
