//! Whether output is right but for letter case, spacing, punctuation, escape codes, a typo, or a word or two.

use super::recording::Answers;
use super::verdict::Finding;
use crate::course::{Action, Part};
use crate::explain::assertion::Compared;
use crate::sandbox::Stop;
use crate::wire::Halt;
use similar::{DiffOp, DiffTag};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// In a shorter word, one wrong letter is no typo: `A` is not `B`.
const SHORTEST_WITH_TYPO: usize = 3;
const MOST_OTHER_WORDS: usize = 2;
const LONGEST_ANSWER: usize = 2000;
/// These mean something, as numbers do. The first two stand around what is typed.
const SYMBOLS: &str = "«»<>+*/\\|#^~&@_";

/// Forgives small differences in one part's output, and remembers the first.
#[derive(Default)]
pub(crate) struct Wording {
    /// Every line that the part is expected to print, in any case.
    known_lines: BTreeSet<String>,
    first_difference: OnceLock<String>,
}

impl Wording {
    /// `None` if no check of the part compares what it prints.
    pub fn of(part: &Part, answers: &Answers) -> Option<Wording> {
        let cases = part.calls().flat_map(|(check, _)| answers.cases(part, check).unwrap_or_default());
        let mut texts: Vec<&String> = cases.filter_map(|planned| planned.transcript.as_ref()).collect();
        for check in &part.checks {
            if let Action::Program(runs) = &check.action {
                texts.extend(runs.iter().flat_map(|run| run.output.iter().chain(&run.errors)));
            }
        }
        let known_lines: BTreeSet<String> =
            texts.iter().flat_map(|it| it.lines()).map(str::to_owned).collect();
        (!known_lines.is_empty()).then(|| Wording { known_lines, ..Wording::default() })
    }

    /// The first line that was forgiven, as it was printed. For a line that is missing, the one after it.
    pub fn first_difference(&self) -> Option<&str> {
        self.first_difference.get().map(String::as_str)
    }

    /// `input` is all that the code was given.
    pub(super) fn forgives(&self, expected: &str, got: &str, input: &str) -> bool {
        let plain = if expected.contains(ESCAPE) { got.to_owned() } else { without_escape_codes(got) };
        let count = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
        let is_reworded =
            || count(expected) == count(&plain) && is_near(expected, &self.corrected(&plain, input), input);
        if expected != plain && !is_near(expected, &plain, input) && !is_reworded() {
            return false;
        }
        let same = expected.split_inclusive('\n').zip(got.split_inclusive('\n')).take_while(|(a, b)| a == b);
        let line = got.lines().skip(same.count()).find(|line| !line.trim().is_empty());
        let _ = self.first_difference.set(line.or(got.lines().last()).unwrap_or_default().to_owned());
        true
    }

    /// The output with each line worded as the known line that it is near. It keeps its own numbers.
    pub(super) fn corrected(&self, printed: &str, input: &str) -> String {
        let mut corrected = String::new();
        for line in printed.lines() {
            let mut candidates: BTreeSet<String> =
                self.known_lines.iter().filter_map(|known| with_numbers(known, line)).collect();
            if !candidates.contains(line) {
                let plain = without_escape_codes(line);
                candidates =
                    self.known_lines.iter().filter_map(|known| with_numbers(known, &plain)).collect();
                let near = candidates.iter().find(|candidate| is_near(candidate, &plain, input));
                if let Some(meant) = near.or_else(|| only_nearest(&candidates, &plain, input)) {
                    corrected += &format!("{meant}\n");
                    continue;
                }
            }
            corrected += &format!("{line}\n");
        }
        corrected
    }
}

const ESCAPE: char = '\u{1b}';

fn without_escape_codes(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The line that the printed one is a word or two from. If two lines are as near, those words are no fixed text.
fn only_nearest<'a>(lines: &'a BTreeSet<String>, printed: &str, input: &str) -> Option<&'a String> {
    let mut near: Vec<(usize, &String)> =
        lines.iter().filter_map(|line| Some((other_words(line, printed, input)?, line))).collect();
    near.sort();
    match near[..] {
        [(least, _), (second, _), ..] if least == second => None,
        [(_, line), ..] => Some(line),
        [] => None,
    }
}

/// How many words only one of the lines has. `None` unless most of the line is right, and at most two words are off.
fn other_words(expected: &str, got: &str, input: &str) -> Option<usize> {
    let (expected, got, input) = (expected.to_lowercase(), got.to_lowercase(), input.to_lowercase());
    let (expected, got, input) = (pieces(&expected), pieces(&got), pieces(&input));
    let is_wording = |piece: &Piece| matches!(piece, Piece::Word(_)) && !input.contains(piece);
    let (mut same, mut off, mut unshared) = (0, 0, 0);
    for step in diff(&expected, &got) {
        let (tag, old, new) = step.as_tag_tuple();
        let (old, new) = (&expected[old], &got[new]);
        if tag == DiffTag::Equal {
            same += old.iter().filter(|piece| is_wording(piece)).count();
        } else if old.iter().chain(new).all(is_wording) {
            off += old.len().max(new.len());
            unshared += old.len() + new.len();
        } else {
            return None;
        }
    }
    (off <= MOST_OTHER_WORDS && off < same).then_some(unshared)
}

/// Two answers with text in them that differ only in their wording, as a report shows them.
pub(crate) struct NearAnswers<'a> {
    pub expected: &'a str,
    pub got: &'a str,
}

/// A test may have the expected value on either side, so its two values come in both orders.
pub(crate) fn near_answers(finding: &Finding) -> Vec<NearAnswers<'_>> {
    let mut pairs = Vec::new();
    pairs.extend(finding.failure.expected.as_deref().zip(finding.failure.got.as_deref()));
    if let Some(Stop::Halted(Halt::Panicked { message, .. })) = &finding.stop
        && let Some(Compared { left, right, .. }) = Compared::in_panic(message)
    {
        pairs.extend([(right, left), (left, right)]);
    }
    let plain = |answer: &str| answer.replace("\\n", " ").replace("\\t", " ");
    pairs.retain(|(expected, got)| {
        expected.contains('"') && got.len() <= LONGEST_ANSWER && is_near(&plain(expected), &plain(got), "")
    });
    pairs.into_iter().map(|(expected, got)| NearAnswers { expected, got }).collect()
}

/// A word, a number or a symbol.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    Word(&'a str),
    Exact(&'a str),
}

fn diff(old: &[Piece], new: &[Piece]) -> Vec<DiffOp> {
    let [old, new] = [old, new]
        .map(|pieces| Vec::from_iter(pieces.iter().map(|(Piece::Word(text) | Piece::Exact(text))| *text)));
    crate::text::diff(&old, &new)
}

/// The pieces of a text, without its spaces and punctuation.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let follows_piece = text[..start].ends_with(char::is_alphanumeric);
        let number = if first == '-' && follows_piece { 0 } else { length_of_number(rest) };
        let word = rest.find(|letter: char| !letter.is_alphabetic()).unwrap_or(rest.len());
        let length = number.max(word).max(first.len_utf8());
        if word > 0 {
            pieces.push(Piece::Word(&rest[..length]));
        } else if number > 0 || SYMBOLS.contains(first) {
            pieces.push(Piece::Exact(&rest[..length]));
        }
        start += length;
    }
    pieces
}

/// The length of the number that the text starts with, with its sign and its decimals. 0 if there is none.
fn length_of_number(text: &str) -> usize {
    let digits = |from: usize| text.bytes().skip(from).take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    if digits(sign) == 0 {
        return 0;
    }
    let whole = sign + digits(sign);
    if text[whole..].starts_with('.') && digits(whole + 1) > 0 {
        whole + 1 + digits(whole + 1)
    } else {
        whole
    }
}

/// The known line with the numbers of the printed one. `None` unless it has as many.
fn with_numbers(known: &str, printed: &str) -> Option<String> {
    let (old, new) = (numbers(known), numbers(printed));
    if old.len() != new.len() {
        return None;
    }
    let mut line = String::new();
    let mut rest = known;
    for (old, new) in old.into_iter().zip(new) {
        let (before, after) = rest.split_once(old)?;
        line += before;
        line += new;
        rest = after;
    }
    Some(line + rest)
}

fn numbers(text: &str) -> Vec<&str> {
    let number = |piece| match piece {
        Piece::Exact(text) if length_of_number(text) > 0 => Some(text),
        _ => None,
    };
    pieces(text).into_iter().filter_map(number).collect()
}

/// A word of the input is data and not wording, so it must be exact: to print it in capitals may be the whole task.
fn is_near(expected: &str, got: &str, input: &str) -> bool {
    let (expected, got, input) = (pieces(expected), pieces(got), pieces(input));
    let is_input = |word: &str| {
        input
            .iter()
            .any(|piece| matches!(piece, Piece::Word(given) if given.to_lowercase() == word.to_lowercase()))
    };
    let is_wording = |piece: &Piece| matches!(piece, Piece::Word(word) if !is_input(word));
    if !expected.iter().any(is_wording) {
        return false;
    }
    for step in diff(&expected, &got) {
        let (tag, old, new) = step.as_tag_tuple();
        let (old, new) = (&expected[old], &got[new]);
        if tag != DiffTag::Equal && !(old.iter().chain(new).all(is_wording) && are_alike(old, new)) {
            return false;
        }
    }
    true
}

/// Whether two runs of words have the same letters, or differ by one typo.
fn are_alike(expected: &[Piece], got: &[Piece]) -> bool {
    let letters = |pieces: &[Piece]| -> String {
        pieces.iter().map(|(Piece::Word(text) | Piece::Exact(text))| text.to_lowercase()).collect()
    };
    let (expected, got) = (letters(expected), letters(got));
    let is_long = expected.chars().count().max(got.chars().count()) >= SHORTEST_WITH_TYPO;
    expected == got || (is_long && strsim::osa_distance(&expected, &got) == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXPECTED: &str = "Pick one:\n«2»\nWins for A: -3 (7.5%)\nYou won!\n";

    #[test]
    fn case_spacing_punctuation_and_a_typo_are_near() {
        for (old, new) in [
            ("won!", "won."),
            ("one:\n", "one: "),
            ("You won", "YOU WON"),
            ("Pick one", "Pickone"),
            ("Wins", "\nWnis"),
            ("A: -3 (7.5%)", "A -3, 7.5"),
        ] {
            assert!(is_near(EXPECTED, &EXPECTED.replace(old, new), "2"), "{new}");
        }
    }

    #[test]
    fn another_number_word_or_order_is_not() {
        for (old, new) in [
            ("-3", "3"),
            ("7.5", "75"),
            ("for A", "for B"),
            ("won", "lost"),
            ("You won!\n", ""),
            ("won!\n", "won!\nYou won!\n"),
            ("Pick one:\n«2»", "«2»\nPick one:"),
        ] {
            assert!(!is_near(EXPECTED, &EXPECTED.replace(old, new), "2"), "{new}");
        }
    }

    #[test]
    fn data_is_not_wording() {
        assert!(!is_near("Loud: HELLO", "Loud: hello", "\"hello\""));
        assert!(!is_near("one two", "one, two", "one, two"));
        assert!(!is_near("..-\n-..\n", "", ""));
    }

    #[test]
    fn a_corrected_line_keeps_its_numbers() {
        let wording = Wording { known_lines: ["Prize: $500".to_owned()].into(), ..Wording::default() };
        assert_eq!(wording.corrected("prize 50\nOther 1\n", ""), "Prize: $50\nOther 1\n");
    }
}
