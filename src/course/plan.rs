//! A kata with each name resolved to what it names, so that judging never looks one up.

use super::manifest::{self, Settings};
use super::package::{Package, PackageCheck};
use super::{Check, CheckKind, GIVEN, Kata, Part, PlantedBug, Rule, RuleKind, Subject, ValueNames};
use crate::error::{Error, Result};
use crate::syntax::Signature;
use crate::wire::Value;

/// A function that a probe can call.
#[derive(Clone, Copy)]
pub(crate) struct Function<'a> {
    /// Its place in the probe's table of functions.
    pub number: usize,
    pub signature: &'a Signature,
}

/// A function of `checks.rs`. Its number is its place in the examiner's table.
pub(crate) type Hook<'a> = Function<'a>;

/// A function that a part may call, and that gets a stand-in.
pub(crate) struct Helper<'a> {
    pub function: Function<'a>,
    /// Says whether a call's arguments are valid.
    pub accepts: Option<Hook<'a>>,
    pub is_given: bool,
}

pub(crate) struct Plan<'a> {
    pub package: Option<Package>,
    /// The share of its points that a near miss keeps.
    pub near_miss: Option<f64>,
    /// In the order of the kata's parts.
    pub parts: Vec<PartPlan<'a>>,
}

pub(crate) struct PartPlan<'a> {
    pub part: &'a Part,
    pub helpers: Vec<Helper<'a>>,
    pub rules: Vec<RulePlan<'a>>,
    /// In the order of the part's checks.
    pub checks: Vec<CheckPlan<'a>>,
    pub bugs: Vec<BugPlan<'a>>,
}

/// A planted bug, and the code that undoes it. One inside a loop may need none: it is moved out of the loop.
pub(crate) struct BugPlan<'a> {
    pub bug: &'a PlantedBug,
    pub fix: Option<String>,
}

pub(crate) struct RulePlan<'a> {
    pub rule: &'a Rule,
    pub kind: RuleKind,
    /// The kata's own advice to a student who breaks the rule.
    pub help: Option<String>,
}

pub(crate) struct CheckPlan<'a> {
    pub check: &'a Check,
    pub entry: Entry<'a>,
}

/// What a check runs.
pub(crate) enum Entry<'a> {
    Calls(Calls<'a>),
    Package(PackageCheck),
    /// The student's own tests of a function, which must fail on each of the wrong ones.
    StudentTests {
        of: Function<'a>,
        wrong: Vec<Hook<'a>>,
    },
}

/// A check that calls a function with cases.
pub(crate) struct Calls<'a> {
    pub function: Function<'a>,
    /// Makes more cases.
    pub generator: Option<Hook<'a>>,
    /// Must accept each run.
    pub property: Option<Hook<'a>>,
    pub stand_ins: Vec<StandIn<'a>>,
    pub comparison: Comparison<'a>,
    /// How reports show the values of this function, and of those that it calls.
    pub names: ValueNames,
}

/// A function of `checks.rs` that answers in a helper's place.
#[derive(Clone, Copy)]
pub(crate) struct StandIn<'a> {
    pub helper: Function<'a>,
    pub hook: Hook<'a>,
}

/// What a function's answers are compared with.
pub(crate) enum Comparison<'a> {
    /// What the cases and the property say, and no more.
    Stated,
    Reference,
    Distribution {
        tally: Hook<'a>,
        is_drawn_when_passing: bool,
    },
    Dialogue {
        snapshot: &'a str,
    },
}

impl<'a> Function<'a> {
    pub fn name(&self) -> &'a str {
        &self.signature.name
    }
}

impl Calls<'_> {
    /// An answer of the function, as a report shows it.
    pub fn named_result(&self, answer: &Value) -> Value {
        self.names.result(self.function.signature, answer)
    }

    /// A call of the function, as a report shows it.
    pub fn named_call(&self, args: &[Value]) -> String {
        self.names.call(self.function.signature, args)
    }
}

impl<'a> Plan<'a> {
    /// A kata that was loaded has been validated, so this fails only for one that a program has changed since.
    pub fn of(kata: &'a Kata) -> Result<Plan<'a>> {
        let settings = manifest::settings(kata)?;
        let parts = kata.parts.iter().map(|part| part_plan(kata, part, &settings)).collect::<Result<_>>()?;
        Ok(Plan { parts, package: settings.package, near_miss: settings.near_miss.share })
    }

    pub fn part(&self, id: &str) -> Result<&PartPlan<'a>> {
        let found = self.parts.iter().find(|plan| plan.part.id == id);
        found.ok_or_else(|| Error::Fault(format!("the kata has no part `{id}`")))
    }
}

impl<'a> RulePlan<'a> {
    /// For a rule that a program has made, and that is in no `kata.toml`.
    pub fn without_manifest(rule: &'a Rule) -> RulePlan<'a> {
        RulePlan { rule, kind: RuleKind::of_demand(&rule.demand), help: None }
    }
}

impl<'a> PartPlan<'a> {
    /// The checks that call a function with cases.
    pub fn calls(&self) -> impl Iterator<Item = (&'a Check, &Calls<'a>)> {
        self.checks.iter().filter_map(|plan| match &plan.entry {
            Entry::Calls(calls) => Some((plan.check, calls)),
            _ => None,
        })
    }
}

fn find<'a>(kata: &Kata, among: &'a [Signature], name: &str) -> Result<Function<'a>> {
    match among.iter().position(|function| function.name == name) {
        Some(number) => Ok(Function { number, signature: &among[number] }),
        None => Err(Error::Fault(format!("{} names a function `{name}` that it does not have", kata.id))),
    }
}

fn function<'a>(kata: &'a Kata, name: &str) -> Result<Function<'a>> {
    find(kata, &kata.functions, name)
}

fn hook<'a>(kata: &'a Kata, name: &str) -> Result<Hook<'a>> {
    find(kata, &kata.hooks, name)
}

fn optional_hook<'a>(kata: &'a Kata, name: Option<&String>) -> Result<Option<Hook<'a>>> {
    name.map(|name| hook(kata, name)).transpose()
}

fn part_plan<'a>(kata: &'a Kata, part: &'a Part, settings: &Settings) -> Result<PartPlan<'a>> {
    let mut helpers = Vec::new();
    for name in &part.uses {
        let function = function(kata, name)?;
        let accepts = optional_hook(kata, kata.part(name).and_then(|own| own.accepts.as_ref()))?;
        helpers.push(Helper { function, accepts, is_given: function.signature.file == GIVEN });
    }
    let mut checks = Vec::new();
    for check in &part.checks {
        let entry = match settings.package.as_ref().and_then(|package| package.check(part, check)) {
            Some(found) => Entry::Package(found.clone()),
            None => entry(kata, part, check, &settings.names)?,
        };
        checks.push(CheckPlan { check, entry });
    }
    let mut rules = Vec::new();
    for rule in kata.rules_of(part) {
        rules.push(match settings.rules.iter().find(|found| found.id == rule.id) {
            Some(found) => RulePlan { rule, kind: found.kind.clone(), help: found.help.clone() },
            None => RulePlan::without_manifest(rule),
        });
    }
    let fixes = settings.near_miss.fixes.get(&part.id);
    let mut bugs = Vec::new();
    for (number, bug) in part.faults.iter().enumerate() {
        bugs.push(BugPlan { bug, fix: fixes.and_then(|fixes| fixes.get(number)?.clone()) });
    }
    Ok(PartPlan { part, helpers, rules, checks, bugs })
}

fn entry<'a>(kata: &'a Kata, part: &'a Part, check: &'a Check, names: &ValueNames) -> Result<Entry<'a>> {
    let comparison = match &check.kind {
        CheckKind::Stated => Comparison::Stated,
        CheckKind::Reference => Comparison::Reference,
        CheckKind::Distribution { tally, picture } => {
            Comparison::Distribution { tally: hook(kata, tally)?, is_drawn_when_passing: *picture }
        }
        CheckKind::Dialogue { snapshot } => Comparison::Dialogue { snapshot },
        CheckKind::Tests(tests) => return student_tests(kata, part, &tests.catches),
    };
    let mut stand_ins = Vec::new();
    for (helper, name) in &check.stand_ins {
        stand_ins.push(StandIn { helper: function(kata, helper)?, hook: hook(kata, name)? });
    }
    Ok(Entry::Calls(Calls {
        function: function(kata, &part.id)?,
        generator: optional_hook(kata, check.cases.generator.as_ref())?,
        property: optional_hook(kata, check.holds.as_ref())?,
        stand_ins,
        comparison,
        names: names.clone(),
    }))
}

fn student_tests<'a>(kata: &'a Kata, part: &Part, catches: &[String]) -> Result<Entry<'a>> {
    let Subject::Tests { of } = &part.subject else {
        return Err(Error::Fault(format!("`{}` has a check of tests, and no `tests_of`", part.id)));
    };
    let mut wrong = catches.iter().map(|name| hook(kata, name)).collect::<Result<Vec<Hook>>>()?;
    wrong.sort_by_key(|hook| hook.number);
    Ok(Entry::StudentTests { of: function(kata, of)?, wrong })
}
