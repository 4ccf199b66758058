//! Shows where a dialogue goes wrong, in its own flow and down to the character.

use super::page::{BAD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use crate::result::Dialogues;
use crate::text::{printable, shortened};
use similar::DiffTag;
use unicode_width::UnicodeWidthStr;

const MARGIN: usize = 12;

/// A line with its end, and the spaces from `from` on, made visible.
fn visible(line: &str, from: usize) -> String {
    let mut shown = String::new();
    for (index, c) in line.chars().enumerate() {
        match c {
            '\n' => shown.push('↵'),
            ' ' if index >= from => shown.push('·'),
            '\t' => shown.push('→'),
            c => shown += &printable(&c.to_string()),
        }
    }
    if line == "\n" {
        shown += " (an empty line)";
    }
    shown
}

/// What a character is called in a message.
fn name(c: char) -> String {
    match c {
        ' ' => "a space".to_owned(),
        '\n' => "a newline".to_owned(),
        '.' => "a full stop".to_owned(),
        '«' => "a wait for input".to_owned(),
        c => format!("{c:?}"),
    }
}

/// Says what differs at the first character that does.
fn explanation(expected: &[char], got: &[char]) -> String {
    match (expected, got) {
        (['«', ..], ['\n', ..]) => "no newline here: the user types on this line".to_owned(),
        ([wanted, ..], [came, ..]) if wanted.is_ascii_digit() && came.is_ascii_digit() => {
            "the number differs".to_owned()
        }
        ([wanted, rest @ ..], _) if rest.starts_with(&got[..got.len().min(2)]) => {
            format!("{} is missing", name(*wanted))
        }
        (_, [extra, rest @ ..])
            if expected.is_empty() || rest.starts_with(&expected[..expected.len().min(2)]) =>
        {
            format!("{} too many", name(*extra))
        }
        ([wanted, ..], [came, ..]) => format!("{} should be {}", name(*came), name(*wanted)),
        _ => String::new(),
    }
}

fn row(page: &mut Page, label: &str, style: anstyle::Style, text: &str) {
    let room = page.width.saturating_sub(MARGIN + 1);
    page.line(styled(DIM, &format!("  {label:10}")) + &styled(style, &shortened(text, room)));
}

/// Writes two lines one above the other, and points at the first character that differs.
fn write_pair(page: &mut Page, expected: &str, got: &str) {
    let expected: Vec<char> = expected.chars().collect();
    let got: Vec<char> = got.chars().collect();
    let at = common_start(&expected, &got);
    // Long lines are shown from a little before the difference.
    let skipped = if at + MARGIN + 12 > page.width { at.saturating_sub(20) } else { 0 };
    let ellipsis = if skipped > 0 { "…" } else { "" };
    let shown =
        |line: &[char]| format!("{ellipsis}{}", visible(&String::from_iter(&line[skipped..]), at - skipped));
    row(page, "expected", GOOD, &shown(&expected));
    row(page, "got", BAD, &shown(&got));
    let before = shown(&expected[..at]).width();
    let why = explanation(&expected[at..], &got[at..]);
    let fits_after = MARGIN + before + why.width() + 3 < page.width;
    if fits_after {
        row(page, "", NOTICE, &format!("{:before$}^ {why}", ""));
    } else {
        row(page, "", NOTICE, &format!("{:>before$}^", format!("{why} ")));
    }
}

/// How many items are the same at the start of both.
fn common_start<T: PartialEq>(expected: &[T], got: &[T]) -> usize {
    expected.iter().zip(got).take_while(|(a, b)| a == b).count()
}

fn write_same(page: &mut Page, lines: &[&str]) {
    for line in lines {
        row(page, "", PLAIN, line.trim_end_matches('\n'));
    }
}

fn write_missing(page: &mut Page, line: &str) {
    row(page, "missing", GOOD, &visible(line, usize::MAX));
}

fn write_extra(page: &mut Page, line: &str) {
    row(page, "extra", BAD, &visible(line, usize::MAX));
}

/// Writes how two dialogues differ: in full on a verbose page, and else at the first difference.
pub(super) fn write(page: &mut Page, dialogues: &Dialogues) {
    let expected: Vec<&str> = dialogues.expected.split_inclusive('\n').collect();
    let got: Vec<&str> = dialogues.got.split_inclusive('\n').collect();
    if page.verbose {
        write_every_difference(page, &expected, &got);
    } else {
        write_first_difference(page, &expected, &got);
    }
}

fn write_first_difference(page: &mut Page, expected: &[&str], got: &[&str]) {
    let first = common_start(expected, got);
    write_same(page, &expected[first.saturating_sub(2)..first]);
    match (expected.get(first), got.get(first)) {
        (Some(expected_line), Some(got_line)) => {
            // Alike lines are compared by character. Otherwise one side has a line that the other lacks.
            let are_alike = are_alike(expected_line, got_line);
            let is_whole_line = |line: &str| line.trim().is_empty() || !are_alike;
            if expected[first..].contains(got_line) && is_whole_line(expected_line) {
                write_missing(page, expected_line);
            } else if got[first..].contains(expected_line) && is_whole_line(got_line) {
                write_extra(page, got_line);
            } else {
                write_pair(page, expected_line, got_line);
            }
        }
        (Some(expected_line), None) => write_missing(page, expected_line),
        (None, Some(got_line)) => write_extra(page, got_line),
        (None, None) => {}
    }
}

fn are_alike(a: &str, b: &str) -> bool {
    strsim::normalized_levenshtein(a, b) >= 0.5 || b.starts_with(a.trim_end()) || a.starts_with(b.trim_end())
}

fn write_every_difference(page: &mut Page, expected: &[&str], got: &[&str]) {
    for change in crate::text::diff(expected, got) {
        let expected_lines = &expected[change.old_range()];
        let got_lines = &got[change.new_range()];
        if change.tag() == DiffTag::Equal {
            write_same(page, expected_lines);
            continue;
        }
        for (expected_line, got_line) in expected_lines.iter().zip(got_lines) {
            write_pair(page, expected_line, got_line);
        }
        for line in expected_lines.iter().skip(got_lines.len()) {
            write_missing(page, line);
        }
        for line in got_lines.iter().skip(expected_lines.len()) {
            write_extra(page, line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_differences_are_named() {
        let named = |expected: &str, got: &str| {
            explanation(&expected.chars().collect::<Vec<_>>(), &got.chars().collect::<Vec<_>>())
        };
        assert_eq!(named(".\n", "\n"), "a full stop is missing");
        assert_eq!(named(" «1»\n", "«1»\n"), "a space is missing");
        assert_eq!(named("\n", " \n"), "a space too many");
        assert_eq!(named("67.4%", "7.4%"), "the number differs");
        assert_eq!(named("\n", ""), "a newline is missing");
        assert_eq!(named("kivi\n", "Kivi\n"), "'K' should be 'k'");
    }
}
