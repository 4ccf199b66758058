//! Small changes to the reference. One that keeps full marks shows a gap in the checks, unless it changes nothing.

use crate::build::Workshop;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::pipeline::{self, Grader, Options};
use crate::read::Submission;
use crate::result::{PartStatus, Standing};
use crate::syntax::{self, Edits, Sources, span};
use crate::text::{joined, shortened};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
use serde::Deserialize;
use std::ops::Range;

pub const EXPLANATIONS: &str = "survivors.toml";
const FORMAT: u32 = 1;

/// An operator, and what is tried in its place.
const SWAPS: [(&str, &[&str]); 18] = [
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+", "/"]),
    ("/", &["*"]),
    ("%", &["/"]),
    ("+=", &["-=", "="]),
    ("-=", &["+=", "="]),
    ("*=", &["+="]),
    ("==", &["!=", ">=", "<="]),
    ("!=", &["=="]),
    ("<", &["<=", ">"]),
    ("<=", &["<", ">="]),
    (">", &[">=", "<"]),
    (">=", &[">", "<="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("..", &["..="]),
    ("..=", &[".."]),
];

pub struct Mutant {
    /// The function or the constant that it is in.
    pub item: String,
    pub file: String,
    pub line: usize,
    /// The line as it has become, or the statement that is gone. It names the mutant wherever the code moves.
    pub change: String,
    sources: Sources,
}

#[derive(PartialEq)]
pub enum Fate {
    Caught,
    DoesNotCompile,
    Explained,
    Survives,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanations {
    format: u32,
    #[serde(default)]
    survivor: Vec<Explanation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanation {
    function: String,
    /// All of the function's, if there is none.
    change: Option<String>,
    why: String,
}

impl Explanation {
    fn covers(&self, mutant: &Mutant) -> bool {
        !self.why.trim().is_empty()
            && self.function == mutant.item
            && self.change.as_ref().is_none_or(|change| *change == mutant.change)
    }
}

fn replacements(token: &SyntaxToken) -> Vec<String> {
    let (text, parent) = (token.text(), token.parent().map(|parent| parent.kind()));
    let (digits, suffix) = text.split_at(text.find(['i', 'u', 'f']).unwrap_or(text.len()));
    let digits = digits.replace('_', "");
    match token.kind() {
        SyntaxKind::INT_NUMBER => digits
            .parse::<u128>()
            .into_iter()
            .flat_map(|n| [n.checked_add(1), n.checked_sub(1)])
            .flatten()
            .map(|n| format!("{n}{suffix}"))
            .collect(),
        SyntaxKind::FLOAT_NUMBER => digits
            .parse::<f64>()
            .into_iter()
            .map(|x| format!("{:?}{suffix}", if x == 0.0 { 0.1 } else { x * 1.1 }))
            .collect(),
        SyntaxKind::STRING if text.starts_with('"') => vec![format!("\"x{}", &text[1..])],
        T![true] => vec!["false".to_owned()],
        T![false] => vec!["true".to_owned()],
        T![!] | T![-] if parent == Some(SyntaxKind::PREFIX_EXPR) => vec![String::new()],
        _ if matches!(
            parent,
            Some(
                SyntaxKind::BIN_EXPR
                    | SyntaxKind::RANGE_EXPR
                    | SyntaxKind::RANGE_PAT
                    | SyntaxKind::TOKEN_TREE
            )
        ) =>
        {
            SWAPS
                .iter()
                .filter(|(operator, _)| *operator == text)
                .flat_map(|(_, others)| *others)
                .map(|other| (*other).to_owned())
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Each range to replace, and with what. `None` leaves a statement out.
fn changes(item: &SyntaxNode) -> Vec<(Range<usize>, Option<String>)> {
    let is_code =
        |token: &SyntaxToken| token.parent_ancestors().all(|outer| outer.kind() != SyntaxKind::ATTR);
    let swaps = syntax::tokens(item).filter(is_code).flat_map(|token| {
        replacements(&token).into_iter().map(move |new| (span(token.text_range()), Some(new)))
    });
    let statements = item.descendants().filter(|node| node.kind() == SyntaxKind::EXPR_STMT);
    swaps.chain(statements.map(|node| (syntax::start_of(&node)..span(node.text_range()).end, None))).collect()
}

pub fn mutants(kata: &Kata) -> Result<Vec<Mutant>> {
    let (reference, mut mutants) = (kata.required_reference()?, Vec::new());
    for (file, text) in &reference {
        let items =
            syntax::outermost(&syntax::parse(text), &[SyntaxKind::FN, SyntaxKind::CONST, SyntaxKind::STATIC]);
        for item in items.filter(|item| !syntax::in_test_code(item)) {
            for (range, new) in changes(&item) {
                let (mut edits, line) = (Edits::default(), syntax::line_of(text, range.start));
                edits.replace(range.clone(), new.as_deref().unwrap_or_default());
                let changed = edits.apply(text);
                let change = match new {
                    Some(_) => changed.lines().nth(line - 1).unwrap_or_default().trim().to_owned(),
                    None => {
                        format!("without {}", shortened(&joined(text[range].split_whitespace(), " "), 80))
                    }
                };
                let sources = reference.clone().into_iter().chain([(file.clone(), changed)]).collect();
                mutants.push(Mutant {
                    item: syntax::name_of(&item).unwrap_or_default(),
                    file: file.clone(),
                    line,
                    change,
                    sources,
                });
            }
        }
    }
    Ok(mutants)
}

fn explanations(kata: &Kata) -> Result<Vec<Explanation>> {
    let Some(text) = kata.text("solutions", EXPLANATIONS) else { return Ok(Vec::new()) };
    let path = kata.path("solutions", EXPLANATIONS);
    match toml::from_str::<Explanations>(text) {
        Ok(Explanations { format: FORMAT, survivor }) => Ok(survivor),
        Ok(_) => Err(Error::Fault(format!("{path} is from a newer kata; upgrade the grader"))),
        Err(why) => Err(Error::Fault(format!(
            "{path}:{}: {}",
            syntax::line_of(text, why.span().unwrap_or_default().start),
            why.message()
        ))),
    }
}

/// Each mutant's fate, and the explanations that no survivor needs.
pub fn try_mutants(
    workshop: &Workshop,
    kata: &Kata,
    mutants: &[Mutant],
    tick: &(dyn Fn() + Sync),
) -> Result<(Vec<Fate>, Vec<String>)> {
    let explanations = explanations(kata)?;
    // A mutant must be caught by what it does. A rule or a repair would only notice its shape.
    let lenient = Kata { rules: Vec::new(), repairs: None, ..kata.clone() };
    let (grader, options) = (Grader::new(workshop, &lenient), Options { workers: 1, ..Options::default() });
    let fates = pipeline::on_every_core(mutants, |mutant| {
        let grade = grader.grade(&Submission::of(mutant.sources.clone()), &options).inspect(|_| tick())?;
        Ok(match () {
            () if !grade.notes.is_empty()
                || grade.parts.iter().any(|part| part.standing == Standing::DoesNotCompile) =>
            {
                Fate::DoesNotCompile
            }
            () if grade.parts.iter().any(|part| part.status == PartStatus::Fail) => Fate::Caught,
            () if explanations.iter().any(|explanation| explanation.covers(mutant)) => Fate::Explained,
            () => Fate::Survives,
        })
    })?;
    let is_needed = |explanation: &&Explanation| {
        mutants
            .iter()
            .zip(&fates)
            .any(|(mutant, fate)| *fate == Fate::Explained && explanation.covers(mutant))
    };
    let needless = explanations.iter().filter(|explanation| !is_needed(explanation));
    let needless = needless
        .map(|it| {
            format!("{} {}", it.function, it.change.as_deref().unwrap_or_default()).trim_end().to_owned()
        })
        .collect();
    Ok((fates, needless))
}
