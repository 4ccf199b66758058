//! The **rules** stage: holds each part's code, and the helpers that it leads to, against the course's rules.
//!
//! It reads the syntax tree, so a word in a comment or a string is no use of it.

mod methods;
mod planted;
mod shape;

pub use planted::remaining_faults;

use crate::course::{Demand, Kata, Part, Rule};
use crate::read::Submission;
use crate::result::{Failure, Remark};
use crate::syntax::reach::{self, Definition, Program};
use crate::syntax::{self, Sources};
use crate::text::joined;
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};

const MOST_PLACES: usize = 3;

pub struct Breach {
    pub failure: Failure,
    /// What was done, without where: the same for all who break the rule in this way.
    pub nature: String,
}

pub struct Inspector<'a> {
    kata: &'a Kata,
    submission: &'a Submission,
    sources: &'a Sources,
    program: Program,
    own_calls: methods::OwnCalls,
}

/// A token that breaks a rule, and what to say of it.
struct Offence<'a> {
    file: &'a str,
    token: SyntaxToken,
    remark: String,
    /// The word or the function that it is about.
    tag: String,
}

pub fn title(rule: &Rule) -> String {
    let quoted =
        |names: &[String], separator: &str| joined(names.iter().map(|name| format!("`{name}`")), separator);
    match &rule.demand {
        Demand::NoWords(words) => format!("does without {}", quoted(words, " and ")),
        Demand::Methods { .. } => "uses only the methods taught so far".to_owned(),
        Demand::Repair { .. } => "is repaired, not rewritten".to_owned(),
        Demand::Loop => "uses a loop".to_owned(),
        Demand::Calls(functions) => format!("uses {}", quoted(functions, " and ")),
        Demand::Imports(_) => "imports the functions, and does not define them again".to_owned(),
        Demand::AnotherWay { functions, .. } => {
            format!("neither calls nor copies {}", quoted(functions, " or "))
        }
    }
}

/// What `mistakes.json` records of a breach. It holds no wording, and only what all who break the rule so share.
fn tag(rule: &Rule, offence: &Offence) -> String {
    match rule.demand {
        Demand::Repair { .. } | Demand::Methods { .. } | Demand::Loop => String::new(),
        _ => offence.tag.clone(),
    }
}

fn is_loop(token: &SyntaxToken) -> bool {
    let is_impl = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::IMPL);
    matches!(token.kind(), T![for] | T![while] | T![loop]) && !is_impl
}

fn tokens_of<'a>(code: &[&'a Definition]) -> Vec<(&'a str, SyntaxToken)> {
    let all = code.iter().flat_map(|definition| {
        syntax::tokens(&definition.node).map(|token| (definition.file.as_str(), token))
    });
    all.filter(|(_, token)| token.parent().is_none_or(|parent| !syntax::in_test_code(&parent))).collect()
}

fn name_token(node: &SyntaxNode) -> Option<SyntaxToken> {
    syntax::tokens(node).find(|token| usize::from(token.text_range().start()) == syntax::start_of(node))
}

impl<'a> Inspector<'a> {
    pub fn new(kata: &'a Kata, submission: &'a Submission, sources: &'a Sources) -> Inspector<'a> {
        Inspector {
            kata,
            submission,
            sources,
            program: Program::without_tests(sources),
            own_calls: Default::default(),
        }
    }

    /// Frees these calls from the rules on methods.
    pub(crate) fn allow_own_methods(&mut self, calls: methods::OwnCalls) {
        self.own_calls = calls;
    }

    /// A function may be defined twice under `#[cfg]`, and then both must keep the rule.
    pub fn breach(&self, part: &Part, rule: &Rule) -> Option<Breach> {
        let file = self.kata.file_of(part);
        let mut own = self.program.definitions.iter().filter(|found| {
            found.file == file && found.name == part.id && syntax::is_free_function(&found.node)
        });
        own.find_map(|function| self.breach_by(function, part, rule))
    }

    fn breach_by(&self, function: &Definition, part: &Part, rule: &Rule) -> Option<Breach> {
        let code = self.program.reached(function, &part.uses);
        let tokens = tokens_of(&code);
        let whole = |remark: String, tag: String| {
            Some(Offence { file: &function.file, token: name_token(&function.node)?, remark, tag })
        };
        let (offences, help): (Vec<Offence>, &str) = match &rule.demand {
            Demand::NoWords(words) => {
                let used =
                    tokens.into_iter().filter(|(_, token)| words.iter().any(|word| word == token.text()));
                let offence = |(file, token): (_, SyntaxToken)| Offence {
                    file,
                    remark: format!("`{token}` is not allowed here"),
                    tag: token.to_string(),
                    token,
                };
                (used.map(offence).collect(), "")
            }
            Demand::Methods { allow, groups } => {
                let used = methods::used(&self.program, &self.own_calls, &code).into_iter();
                let untaught = used.filter(|method| !method.is_allowed(allow, groups));
                let offence = |method: methods::Use<'_>| (method.file.to_owned(), method.token);
                let offences = untaught.map(offence).filter_map(|(file, token)| {
                    let file = self.sources.get_key_value(&file)?.0;
                    Some(Offence {
                        file,
                        remark: format!("`{token}` has not been taught yet"),
                        tag: token.to_string(),
                        token,
                    })
                });
                (offences.collect(), "The handout lists the methods that you may use.")
            }
            Demand::Repair { original } => {
                let change = shape::first_change(&self.program, function, original);
                let offence = change.map(|(token, remark)| Offence {
                    file: &function.file,
                    token,
                    remark,
                    tag: String::new(),
                });
                (
                    Vec::from_iter(offence),
                    "Change expressions and move braces only. `kata reset` brings back the original.",
                )
            }
            Demand::Loop => {
                let lacks = !tokens.iter().any(|(_, token)| is_loop(token));
                (
                    Vec::from_iter(
                        whole("it has no `for`, `while` or `loop`".to_owned(), String::new())
                            .filter(|_| lacks),
                    ),
                    "",
                )
            }
            Demand::Calls(functions) => {
                let unused = functions.iter().filter(|name| {
                    !code.iter().any(|definition| reach::mentions_name(&definition.node, name))
                });
                (
                    unused
                        .filter_map(|name| {
                            whole(format!("it never calls `{name}`"), format!("uncalled:{name}"))
                        })
                        .chain(self.redefined(function, functions))
                        .collect(),
                    "",
                )
            }
            Demand::Imports(functions) => {
                (self.redefined(function, functions), "Bring it in with `use`, or call it by its full path.")
            }
            Demand::AnotherWay { functions, original } => {
                let remark =
                    functions.iter().find_map(|other| self.dependence(&code, other, original.as_deref()));
                (
                    Vec::from_iter(remark.and_then(|(remark, tag)| whole(remark, tag))),
                    "Find the same results by another idea.",
                )
            }
        };
        let first = offences.first()?;
        let mut failure = Failure::new(format!("It breaks the rule \"{}\".", title(rule)));
        let help = format!("{help} {}", self.kata.help_for_rule(rule).unwrap_or_default());
        if !help.trim().is_empty() {
            failure.help.push(help.trim().to_owned());
        }
        for Offence { file, token, remark, .. } in &offences {
            let place = self.submission.place_at(
                file,
                &self.sources[*file],
                token.text_range().start().into(),
                token.text().chars().count(),
            );
            let remark = Remark::at(place, remark);
            if failure.remarks.len() < MOST_PLACES && !failure.remarks.contains(&remark) {
                failure.remarks.push(remark);
            }
        }
        Some(Breach { failure, nature: tag(rule, first) })
    }

    fn redefined(&self, beside: &Definition, functions: &[String]) -> Vec<Offence<'_>> {
        let all = self.program.definitions.iter();
        let again = all.filter(|found| {
            found.file == beside.file
                && found.node.kind() == SyntaxKind::FN
                && functions.contains(&found.name)
        });
        let again =
            again.filter(|found| self.kata.function(&found.name).is_none_or(|home| home.file != found.file));
        again
            .filter_map(|found| {
                Some(Offence {
                    file: &found.file,
                    token: name_token(&found.node)?,
                    remark: format!("`{}` is defined again", found.name),
                    tag: format!("redefined:{}", found.name),
                })
            })
            .collect()
    }

    /// What to say, and its tag, if the code calls or copies the other function.
    fn dependence(
        &self,
        code: &[&Definition],
        other: &str,
        original: Option<&str>,
    ) -> Option<(String, String)> {
        if code
            .iter()
            .any(|definition| definition.name == other || reach::mentions_name(&definition.node, other))
        {
            return Some((format!("it calls `{other}`"), format!("calls:{other}")));
        }
        let original = Program::without_tests(&Sources::from([(
            String::new(),
            original.unwrap_or_default().to_owned(),
        )]));
        let own = methods::Approach::of(&self.program, code);
        let is_copy = [&self.program, &original].into_iter().any(|program| {
            let mut models = program
                .definitions
                .iter()
                .filter(|found| found.name == other && found.node.kind() == SyntaxKind::FN);
            models.any(|model| own.is_like(&methods::Approach::of(program, &[model])))
        });
        is_copy.then(|| (format!("it goes about it just as `{other}` does"), format!("copies:{other}")))
    }
}
