//! Shows where a dialogue goes wrong, in its own flow and down to the character.

use super::page::{BAD, DIM, GOOD, NOTICE, PLAIN, Page, styled};
use crate::result::Dialogues;
use crate::text::{printable, shortened};
use similar::{DiffTag, TextDiff};
use unicode_width::UnicodeWidthStr;

const MARGIN: usize = 12;

/// A line with its end, and the spaces from `from` on, made visible.
fn visible(line: &str, from: usize) -> String {
    let shown = |(index, c): (usize, char)| match c {
        '\n' => "↵".to_owned(),
        ' ' if index >= from => "·".to_owned(),
        '\t' => "→".to_owned(),
        c => printable(&c.to_string()),
    };
    line.chars().enumerate().map(shown).collect::<String>()
        + if line == "\n" { " (an empty line)" } else { "" }
}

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

fn write_pair(page: &mut Page, expected: &str, got: &str) {
    let (wanted, came): (Vec<char>, Vec<char>) = (expected.chars().collect(), got.chars().collect());
    let at = wanted.iter().zip(&came).take_while(|(a, b)| a == b).count();
    let skipped = if at + MARGIN + 12 > page.width { at - 20.min(at) } else { 0 };
    let shown = |line: &[char]| {
        format!(
            "{}{}",
            if skipped > 0 { "…" } else { "" },
            visible(&line[skipped..].iter().collect::<String>(), at - skipped)
        )
    };
    row(page, "expected", GOOD, &shown(&wanted));
    row(page, "got", BAD, &shown(&came));
    let (before, why) = (shown(&wanted[..at]).width(), explanation(&wanted[at..], &came[at..]));
    let fits_after = MARGIN + before + why.width() + 3 < page.width;
    let pointer = if fits_after {
        format!("{:before$}^ {why}", "")
    } else {
        format!("{:>before$}^", format!("{why} "))
    };
    row(page, "", NOTICE, &pointer);
}

pub fn write(page: &mut Page, dialogues: &Dialogues) {
    let (expected, got): (Vec<&str>, Vec<&str>) =
        (dialogues.expected.split_inclusive('\n').collect(), dialogues.got.split_inclusive('\n').collect());
    let diff = TextDiff::configure().diff_slices(&expected, &got);
    let first = expected.iter().zip(&got).take_while(|(a, b)| a == b).count();
    let context = |page: &mut Page, lines: &[&str]| {
        lines.iter().for_each(|line| row(page, "", PLAIN, line.trim_end_matches('\n')))
    };
    if !page.verbose {
        context(page, &expected[first.saturating_sub(2)..first]);
        // Alike lines are compared by character. Otherwise one side has a line that the other lacks.
        let is_alike = |a: &str, b: &str| {
            strsim::normalized_levenshtein(a, b) >= 0.5
                || b.starts_with(a.trim_end())
                || a.starts_with(b.trim_end())
        };
        let later = |lines: &[&str], line: &str| lines[first..].contains(&line);
        return match (expected.get(first), got.get(first)) {
            (Some(a), Some(b)) if later(&expected, b) && (a.trim().is_empty() || !is_alike(a, b)) => {
                row(page, "missing", GOOD, &visible(a, usize::MAX))
            }
            (Some(a), Some(b)) if later(&got, a) && (b.trim().is_empty() || !is_alike(a, b)) => {
                row(page, "extra", BAD, &visible(b, usize::MAX))
            }
            (Some(a), Some(b)) => write_pair(page, a, b),
            (Some(a), None) => row(page, "missing", GOOD, &visible(a, usize::MAX)),
            (None, Some(b)) => row(page, "extra", BAD, &visible(b, usize::MAX)),
            (None, None) => {}
        };
    }
    for (tag, old, new) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
        let paired = if tag == DiffTag::Replace { old.len().min(new.len()) } else { 0 };
        if tag == DiffTag::Equal {
            context(page, &expected[old]);
            continue;
        }
        (0..paired).for_each(|index| write_pair(page, expected[old.start + index], got[new.start + index]));
        expected[old][paired..]
            .iter()
            .for_each(|line| row(page, "missing", GOOD, &visible(line, usize::MAX)));
        got[new][paired..].iter().for_each(|line| row(page, "extra", BAD, &visible(line, usize::MAX)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_slips_are_named() {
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
