//! Finds a part's code, holds it against a rule, and words the result as a failure.

use super::kinds;
use super::method_calls::OwnCalls;
use crate::build::Built;
use crate::course::{Kata, Part, Rule, RuleKind, Subject};
use crate::judge::Reach;
use crate::read::Submission;
use crate::result::{Failure, Remark};
use crate::syntax::outline::{self, Item, Outline};
use crate::syntax::{self, Definition, DefinitionIndex, Sources};
use ra_ap_syntax::{NodeOrToken, SyntaxKind, SyntaxNode, SyntaxToken, T, WalkEvent};
use std::collections::{BTreeMap, BTreeSet};

/// The most places that one failure shows.
const MOST_PLACES: usize = 3;

/// A rule that a part breaks.
pub struct Breach<'a> {
    pub rule: &'a Rule,
    pub failure: Failure,
    /// What was done, without where: the same for all who break the rule in this way.
    pub nature: String,
}

/// Checks the rules on one submission.
pub struct Inspector<'a> {
    kata: &'a Kata,
    submission: &'a Submission,
    sources: &'a Sources,
    index: DefinitionIndex,
    own_calls: OwnCalls,
    /// For each part of a package that has rules.
    tested: BTreeMap<&'a str, Tested>,
}

/// The items that a part's checks reach, each by its file and its full name.
#[derive(Default)]
struct Tested {
    named: BTreeSet<(String, String)>,
    all: BTreeSet<(String, String)>,
}

impl<'a> Inspector<'a> {
    pub fn new(kata: &'a Kata, submission: &'a Submission, sources: &'a Sources) -> Inspector<'a> {
        let index = DefinitionIndex::without_tests(sources);
        Inspector { kata, submission, sources, index, own_calls: OwnCalls::new(), tested: BTreeMap::new() }
    }

    /// Finds the code of each part of a package, which is what its checks reach.
    pub(crate) fn follow_tests(&mut self, built: &Built) {
        let reach = Reach::new(self.submission, built);
        let key = |item: Item| (item.file, item.name);
        for part in self.kata.parts.iter().filter(|it| it.subject == Subject::AllCode && !it.rules.is_empty())
        {
            let tested = self.tested.entry(&part.id).or_default();
            // A student's copy must agree, and it has no hidden checks.
            let has_public = part.checks.iter().any(|check| !check.hidden);
            for check in part.checks.iter().filter(|check| !check.hidden || !has_public) {
                tested.named.extend(reach.named_by(check).into_iter().map(key));
                tested.all.extend(reach.items(part, check).into_iter().map(key));
            }
        }
    }

    /// Code that was given breaks no rule. Code that several parts share breaks it once: in the first whose checks name
    /// it, or else in the first that reaches it.
    fn code_in_package(&self, part: &Part, rule: &Rule) -> Option<PartCode<'_>> {
        let key = |it: &Definition| (it.file.clone(), outline::full_name(&it.node));
        let own = self.tested.get(part.id.as_str())?;
        let given = Outline::of(&self.kata.skeleton);
        let is_work =
            |it: &&Definition| !given.has_same(&it.node) || self.kata.facts().rewritten.contains(&key(it).1);
        let reached: Vec<&Definition> =
            self.index.definitions.iter().filter(|it| own.all.contains(&key(it))).filter(is_work).collect();
        let function = reached.iter().find(|it| own.named.contains(&key(it))).or(reached.first())?;
        let with_rule =
            || self.kata.parts.iter().filter(|it| it.rules.iter().any(|other| other.id == rule.id));
        let is_charged_here = |it: &&Definition| {
            let first = |has: fn(&Tested) -> &BTreeSet<(String, String)>| {
                with_rule().find(|other| {
                    self.tested.get(other.id.as_str()).is_some_and(|tested| has(tested).contains(&key(it)))
                })
            };
            first(|tested| &tested.named)
                .or_else(|| first(|tested| &tested.all))
                .is_some_and(|home| home.id == part.id)
        };
        let forbids = matches!(rule.kind, RuleKind::NoWords(_) | RuleKind::Methods { .. });
        let tokens =
            tokens_of(&Vec::from_iter(reached.iter().copied().filter(|it| !forbids || is_charged_here(it))));
        Some(PartCode {
            kata: self.kata,
            index: &self.index,
            function,
            reached,
            tokens,
            own_calls: &self.own_calls,
        })
    }

    /// Frees these calls from the rules on methods.
    pub(crate) fn allow_own_methods(&mut self, calls: OwnCalls) {
        self.own_calls = calls;
    }

    /// The rules that the part breaks, with the kata's own advice.
    ///
    /// A function may be defined twice under `#[cfg]`, and then both must keep the rule.
    pub(crate) fn inspect<'p>(&self, part: &'p Part) -> Vec<Breach<'p>> {
        let rules = &part.rules;
        if rules.is_empty() {
            return Vec::new();
        }
        if part.subject == Subject::AllCode {
            return rules
                .iter()
                .filter_map(|rule| self.breach_by(&self.code_in_package(part, rule)?, rule))
                .collect();
        }
        let file = part.file.as_str();
        let functions = self.index.definitions.iter().filter(|found| {
            found.file == file && found.name == part.id && syntax::is_free_function(&found.node)
        });
        let codes: Vec<PartCode> = functions.map(|function| self.code_of(function, part)).collect();
        rules.iter().filter_map(|rule| codes.iter().find_map(|code| self.breach_by(code, rule))).collect()
    }

    fn code_of<'s>(&'s self, function: &'s Definition, part: &Part) -> PartCode<'s> {
        let reached = self.index.reached(function, &part.helper_names());
        let tokens = tokens_of(&reached);
        PartCode {
            kata: self.kata,
            index: &self.index,
            function,
            reached,
            tokens,
            own_calls: &self.own_calls,
        }
    }

    fn breach_by<'p>(&self, code: &PartCode, rule: &'p Rule) -> Option<Breach<'p>> {
        let offences = kinds::offences(&rule.kind, code);
        let nature = offences.first()?.tag.clone();
        let mut failure =
            Failure::new(format!("Your code breaks the rule \"{}\".", kinds::title(&rule.kind)));
        failure.help.extend(self.help(rule));
        failure.remarks = self.remarks(&offences);
        Some(Breach { rule, failure, nature })
    }

    /// The advice for the kind of rule, and then the kata's own.
    fn help(&self, rule: &Rule) -> Option<String> {
        let general = kinds::help(&rule.kind).unwrap_or_default();
        let from_kata = rule.help.as_deref().unwrap_or_default();
        let help = format!("{general} {from_kata}").trim().to_owned();
        if help.is_empty() {
            return None;
        }
        Some(help)
    }

    /// A remark for each of the first few offences, with no repeats.
    fn remarks(&self, offences: &[Offence]) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for Offence { at, remark, .. } in offences {
            let offset = at.token.text_range().start().into();
            let width = at.token.text().chars().count();
            let place = self.submission.place_at(at.file, &self.sources[at.file], offset, width);
            let remark = Remark::at(place, remark);
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
            if remarks.len() == MOST_PLACES {
                break;
            }
        }
        remarks
    }
}

/// The student's code for one part.
pub(super) struct PartCode<'a> {
    pub(super) kata: &'a Kata,
    /// Every definition in the submission, without its tests.
    pub(super) index: &'a DefinitionIndex,
    /// The part's own function.
    pub(super) function: &'a Definition,
    /// That function, and the helpers that it leads to.
    pub(super) reached: Vec<&'a Definition>,
    /// The tokens of all of those.
    pub(super) tokens: Vec<FileToken<'a>>,
    pub(super) own_calls: &'a OwnCalls,
}

impl PartCode<'_> {
    /// Whether the function or one of its helpers uses this name.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.reached.iter().any(|definition| syntax::mentions_name(&definition.node, name))
    }
}

/// One place where code breaks a rule.
pub(super) struct Offence<'a> {
    pub(super) at: FileToken<'a>,
    /// What the student is told about this place.
    pub(super) remark: String,
    /// What `mistakes.json` records. It holds no wording, and is the same for all who break the rule
    /// in this way. It is empty where the rule's id says enough.
    pub(super) tag: String,
}

impl<'a> Offence<'a> {
    /// An offence by a whole definition, which is shown at its name.
    pub(super) fn by(definition: &'a Definition, remark: String, tag: String) -> Option<Offence<'a>> {
        let at = FileToken { file: &definition.file, token: name_token(&definition.node)? };
        Some(Offence { at, remark, tag })
    }
}

/// A token, and the file that it is in.
#[derive(Clone)]
pub(super) struct FileToken<'a> {
    pub(super) file: &'a str,
    pub(super) token: SyntaxToken,
}

/// The tokens of these definitions, without any test code inside them.
pub(super) fn tokens_of<'a>(definitions: &[&'a Definition]) -> Vec<FileToken<'a>> {
    let mut found = Vec::new();
    for definition in definitions.iter().filter(|definition| !syntax::in_test_code(&definition.node)) {
        let mut walk = definition.node.preorder_with_tokens();
        while let Some(event) = walk.next() {
            match event {
                WalkEvent::Enter(NodeOrToken::Node(node)) if syntax::is_test_code(&node) => {
                    walk.skip_subtree()
                }
                WalkEvent::Enter(NodeOrToken::Token(token)) if !token.kind().is_trivia() => {
                    found.push(FileToken { file: &definition.file, token });
                }
                _ => {}
            }
        }
    }
    found
}

/// Whether the token starts a loop. The `for` in `impl Trait for Type` does not.
pub(super) fn is_loop(token: &SyntaxToken) -> bool {
    let is_in_impl_header = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::IMPL);
    matches!(token.kind(), T![for] | T![while] | T![loop]) && !is_in_impl_header
}

/// The token that names an item.
pub(super) fn name_token(item: &SyntaxNode) -> Option<SyntaxToken> {
    let start = syntax::start_of(item);
    syntax::tokens(item).find(|token| usize::from(token.text_range().start()) == start)
}
