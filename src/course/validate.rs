//! Turns `kata.toml` into a [`Kata`], or points at the line that is wrong.

use super::manifest::{self, CheckEntry, CheckKind, Example, Manifest, Name, PartEntry, RuleEntry, RuleKind};
use super::{
    CHECKS, Cases, Check, Demand, Files, GIVEN, Kata, Kind, Mistakes, Part, Rule, Subject, Tests,
    TypeDefinition,
};
use crate::error::{Error, Result};
use crate::syntax::{self, Signature, Type, literal};
use crate::text::{counted, suggestion};
use crate::wire::{Case, Value};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};
use std::ops::Range;
use toml::Spanned;

/// A mistake in the manifest: where it is, and what to do.
type Slip = (Range<usize>, String);
type Checked<T> = std::result::Result<T, Slip>;

fn require<T>(holds: bool, at: &Spanned<T>, message: impl ToString) -> Checked<()> {
    if holds { Ok(()) } else { Err((at.span(), message.to_string())) }
}

fn one_of<'a>(name: &Name, what: &str, known: impl IntoIterator<Item = &'a String>) -> Checked<String> {
    let known: Vec<&str> = known.into_iter().map(String::as_str).collect();
    let name_text = name.get_ref();
    if known.contains(&name_text.as_str()) {
        return Ok(name_text.clone());
    }
    Err((name.span(), format!("`{name_text}` is not {what}; {}", suggestion(name_text, known))))
}

fn new_id<'a>(id: &Name, mut taken: impl Iterator<Item = &'a String>) -> Checked<String> {
    let text = id.get_ref();
    let plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    require(plain, id, "an id has only letters, digits, `_` and `-`")?;
    require(taken.all(|other| other != text), id, format!("`{text}` is used twice; choose another id"))?;
    Ok(text.clone())
}

pub fn load(id: &str, files: Files) -> Result<Kata> {
    let path = format!("checks/{id}/kata.toml");
    let text = String::from_utf8_lossy(&files[&path]).into_owned();
    let mut kata =
        parse(&text).and_then(|manifest| kata(id, manifest, files)).map_err(|(span, message)| {
            let line = syntax::line_of(&text, span.start);
            let code = text.lines().nth(line - 1).unwrap_or_default();
            Error::Fault(format!("{path}:{line}: {message}\n{line:>5} | {code}"))
        })?;
    super::types::require_supported(&kata)?;
    if let Some(json) = kata.text("checks", Mistakes::FILE) {
        let recorded = serde_json::from_str::<Mistakes>(json)
            .ok()
            .filter(|file| (1..=Mistakes::FORMAT).contains(&file.format));
        let path = kata.path("checks", Mistakes::FILE);
        let unreadable =
            || Error::Fault(format!("can't read {path}; delete it and run `kata verify --record`"));
        kata.mistakes = recorded.ok_or_else(unreadable)?.mistakes;
    }
    Ok(kata)
}

fn parse(text: &str) -> Checked<Manifest> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Spanned<u32>,
    }
    let supported = |format: &Spanned<u32>| {
        let message = format!("this grader reads format {}; upgrade it to read another", manifest::FORMAT);
        require(*format.get_ref() == manifest::FORMAT, format, message)
    };
    let manifest: Manifest = toml::from_str(text).or_else(|error| {
        toml::from_str::<Versioned>(text).map_or(Ok(()), |file| supported(&file.format))?;
        // serde words it as: unknown field `a`, expected one of `b`, `c`
        let quoted: Vec<&str> = error.message().split('`').skip(1).step_by(2).collect();
        let message = match (error.message().split_once(", expected"), &quoted[..]) {
            (Some((unknown, _)), [name, known @ ..]) if unknown.starts_with("unknown") => {
                format!("{}; {}", unknown.replace("field", "key"), suggestion(name, known.iter().copied()))
            }
            _ => error.message().replace("missing field", "add the key"),
        };
        Err((error.span().unwrap_or_default(), message))
    })?;
    supported(&manifest.format)?;
    Ok(manifest)
}

fn signatures(file: &str, text: Option<&str>) -> Vec<Signature> {
    let root = syntax::parse(text.unwrap_or_default());
    syntax::functions(&root).map(|function| Signature::of(&function, file)).collect()
}

fn kata(id: &str, manifest: Manifest, files: Files) -> Checked<Kata> {
    let student_files: Vec<String> =
        manifest.files.get_ref().iter().map(|name| name.get_ref().clone()).collect();
    require(!student_files.is_empty(), &manifest.files, "name at least one file for the student to edit")?;
    let mut kata = Kata {
        id: id.to_owned(),
        title: manifest.title,
        order: manifest.order,
        root_file: student_files[0].clone(),
        student_files,
        limits: manifest.limits,
        repairs: manifest.repairs,
        rules: Vec::new(),
        parts: Vec::new(),
        functions: Vec::new(),
        hooks: Vec::new(),
        types: Vec::new(),
        mistakes: Vec::new(),
        files,
    };
    let solved = kata.folder("solutions").next().is_some();
    for name in manifest.files.get_ref() {
        let file = name.get_ref();
        let editable = file.ends_with(".rs") && !file.contains('/') && file != GIVEN && file != CHECKS;
        require(editable, name, "name a Rust file that the student edits, without a folder")?;
        for folder in ["skeleton", "solutions"].into_iter().take(1 + usize::from(solved)) {
            require(kata.text(folder, file).is_some(), name, format!("create {}", kata.path(folder, file)))?;
        }
    }
    let files = kata.student_files.iter().map(String::as_str).chain([GIVEN]);
    let defined: Vec<Signature> = files.flat_map(|file| signatures(file, kata.trusted(file))).collect();
    if let Some(main) = defined.iter().find(|function| function.name == "main") {
        kata.root_file = main.file.clone();
    }
    kata.hooks =
        signatures(CHECKS, kata.text("checks", CHECKS)).into_iter().filter(|hook| hook.public).collect();
    for entry in &manifest.part {
        let part = part(entry, &mut kata, &defined)?;
        kata.parts.push(part);
    }
    close_uses(&mut kata.parts);
    for (entry, part) in manifest.part.iter().zip(&kata.parts) {
        require(
            !part.uses.contains(&part.id),
            &entry.id,
            "this part uses itself, through others; break the ring",
        )?;
    }
    for entry in &manifest.rule {
        let rule = rule(entry, &kata, &defined)?;
        kata.rules.push(rule);
    }
    kata.types = types(&kata);
    Ok(kata)
}

fn close_uses(parts: &mut [Part]) {
    let direct: Vec<(String, Vec<String>)> =
        parts.iter().map(|part| (part.id.clone(), part.uses.clone())).collect();
    for part in parts {
        let mut next = 0;
        while let Some(used) = part.uses.get(next).cloned() {
            for further in direct.iter().filter(|(id, _)| *id == used).flat_map(|(_, uses)| uses) {
                if !part.uses.contains(further) {
                    part.uses.push(further.clone());
                }
            }
            next += 1;
        }
    }
}

fn types(kata: &Kata) -> Vec<TypeDefinition> {
    let passed = kata.functions.iter().flat_map(|function| {
        function.params.iter().map(|param| &param.ty).chain([&function.returns]).flat_map(Type::names)
    });
    let mut wanted: Vec<String> = passed.collect();
    let mut declared = Vec::new();
    for file in kata.student_files.iter().map(String::as_str).chain([GIVEN]) {
        let items = syntax::parse(kata.trusted(file).unwrap_or_default()).children();
        let types = items.filter(|item| {
            matches!(item.kind(), SyntaxKind::STRUCT | SyntaxKind::ENUM | SyntaxKind::TYPE_ALIAS)
        });
        declared.extend(types.map(|item| (file, item)));
    }
    let mut types = Vec::new();
    while let Some(name) = wanted.pop() {
        if let Some(at) = declared.iter().position(|(_, item)| syntax::name_of(item).as_ref() == Some(&name))
        {
            let (file, item) = declared.remove(at);
            wanted.extend(
                item.descendants().filter_map(ast::Type::cast).flat_map(|ty| Type::of(Some(ty)).names()),
            );
            types.push(TypeDefinition { name, file: file.to_owned(), text: syntax::words(&item).join(" ") });
        }
    }
    types
}

fn names(functions: &[Signature]) -> impl Iterator<Item = &String> {
    functions.iter().map(|function| &function.name)
}

fn hook(name: &Name, kata: &Kata) -> Checked<String> {
    one_of(name, &format!("a `pub fn` in {}", kata.path("checks", CHECKS)), names(&kata.hooks))
}

fn part(entry: &PartEntry, kata: &mut Kata, defined: &[Signature]) -> Checked<Part> {
    let id = new_id(&entry.id, kata.parts.iter().map(|part| &part.id))?;
    require((0.0..1e6).contains(entry.points.get_ref()), &entry.points, "points are a number from 0 up")?;
    let mut register = |name: &Name| -> Checked<String> {
        let name = one_of(name, "a function of the reference", names(defined))?;
        if kata.function(&name).is_none() {
            kata.functions.extend(defined.iter().find(|function| function.name == name).cloned());
        }
        Ok(name)
    };
    let subject = match (&entry.manual, &entry.tests_of) {
        (Some(file), _) => Subject::Manual { file: file.clone() },
        (None, Some(of)) => Subject::Tests { of: register(of)? },
        (None, None) => register(&entry.id).map(|_| Subject::Function)?,
    };
    let is_given =
        defined.iter().find(|function| function.name == id).is_some_and(|function| function.file == GIVEN);
    let message = format!(
        "`{id}` is in {GIVEN}, which students do not edit; make a part of a function that they write"
    );
    require(!(is_given && subject == Subject::Function), &entry.id, message)?;
    let uses = entry.tests_of.iter().chain(&entry.uses).map(&mut register).collect::<Checked<_>>()?;
    let mut part = Part {
        id,
        points: *entry.points.get_ref(),
        extra: entry.extra,
        withheld_weight: entry.withheld_weight.max(0.0),
        subject,
        uses,
        accepts: entry.accepts.as_ref().map(|name| hook(name, kata)).transpose()?,
        hints: entry.hints.clone(),
        faults: entry.fault.clone(),
        checks: Vec::new(),
    };
    let message = "a part has either `manual` or at least one [[part.check]]";
    require(part.is_manual() == (entry.check.is_empty() && part.withheld_weight == 0.0), &entry.id, message)?;
    for check_entry in &entry.check {
        let check = check(check_entry, &part, kata)?;
        part.checks.push(check);
    }
    Ok(part)
}

fn check(entry: &CheckEntry, part: &Part, kata: &Kata) -> Checked<Check> {
    let at = &entry.id;
    let lacks = |key: &str| (at.span(), format!("a check of this kind needs `{key}`"));
    let optional_hook = |name: &Option<Name>| name.as_ref().map(|name| hook(name, kata)).transpose();
    let is_tests = entry.kind == CheckKind::Tests;
    let message = "a part with `tests_of` has checks of the kind \"tests\", and no other part has";
    require(is_tests == matches!(part.subject, Subject::Tests { .. }), at, message)?;
    require(
        is_tests || entry.cases.is_some() || !entry.examples.is_empty(),
        at,
        "add `examples` or `cases`",
    )?;
    for (key, present, kind) in [
        ("tally", entry.tally.is_some(), CheckKind::Distribution),
        ("picture", entry.picture, CheckKind::Distribution),
        ("snapshot", entry.snapshot.is_some(), CheckKind::Dialogue),
        ("catches", !entry.catches.is_empty(), CheckKind::Tests),
    ] {
        require(
            !present || entry.kind == kind,
            at,
            format!("`{key}` does nothing in this kind of check; remove it"),
        )?;
    }
    let kind = match entry.kind {
        CheckKind::Examples => {
            let bare = entry.examples.iter().find(|example| example.get_ref().returns.is_none());
            bare.map_or(Ok(Kind::Stated), |bare| {
                Err((bare.span(), "give the example its `returns`".to_owned()))
            })?
        }
        CheckKind::Property => entry.holds.as_ref().map(|_| Kind::Stated).ok_or_else(|| lacks("holds"))?,
        CheckKind::Reference => Kind::Reference,
        CheckKind::Distribution => Kind::Distribution {
            tally: optional_hook(&entry.tally)?.ok_or_else(|| lacks("tally"))?,
            picture: entry.picture,
        },
        CheckKind::Dialogue => {
            require(
                entry.examples.len() == 1 && entry.cases.is_none(),
                at,
                "a dialogue has exactly one example",
            )?;
            let snapshot = entry.snapshot.as_ref().ok_or_else(|| lacks("snapshot"))?;
            Kind::Dialogue { snapshot: new_id(snapshot, [].iter())? }
        }
        CheckKind::Tests if entry.catches.is_empty() => return Err(lacks("catches")),
        CheckKind::Tests => Kind::Tests(Tests {
            catches: entry.catches.iter().map(|name| hook(name, kata)).collect::<Checked<_>>()?,
        }),
    };
    if let Some(weight) = &entry.weight {
        require(*weight.get_ref() > 0.0 && weight.get_ref().is_finite(), weight, "a weight is above 0")?;
    }
    require(
        (0.0..f64::INFINITY).contains(&entry.tolerance),
        at,
        "`tolerance` is a finite number, 0 or more",
    )?;
    let earlier = || part.checks.iter().map(|check| &check.id);
    for needed in entry.needs.iter().filter(|_| !entry.hidden) {
        let is_hidden = part.checks.iter().any(|check| check.hidden && check.id == *needed.get_ref());
        require(!is_hidden, needed, "a public check can't need a hidden one; hide both, or neither")?;
    }
    let stand_ins =
        entry.stand_ins.iter().map(|(function, name)| Ok((used(function, part)?, hook(name, kata)?)));
    Ok(Check {
        id: new_id(at, earlier())?,
        title: entry.title.clone(),
        weight: entry.weight.as_ref().map_or(1.0, |weight| *weight.get_ref()),
        hidden: entry.hidden,
        needs: entry
            .needs
            .iter()
            .map(|id| one_of(id, "an earlier check of this part", earlier()))
            .collect::<Checked<_>>()?,
        kind,
        cases: Cases {
            written: entry
                .examples
                .iter()
                .map(|example| case(example, part, kata))
                .collect::<Checked<_>>()?,
            generator: optional_hook(&entry.cases)?,
        },
        stand_ins: stand_ins.collect::<Checked<_>>()?,
        holds: optional_hook(&entry.holds)?,
        tolerance: entry.tolerance,
        silent: entry.silent,
    })
}

fn used(function: &Name, part: &Part) -> Checked<String> {
    one_of(function, "in this part's `uses`", &part.uses)
}

fn values(text: &Name) -> Checked<Vec<Value>> {
    let cure = "write plain Rust values with commas between, such as 3, \"text\", [1, 2], Some(0.5); a map is [(key, value)]";
    literal::parse_list(text.get_ref()).ok_or_else(|| (text.span(), cure.to_owned()))
}

fn case(spanned: &Spanned<Example>, part: &Part, kata: &Kata) -> Checked<Case> {
    let example = spanned.get_ref();
    let args = example.args.as_ref().map(values).transpose()?.unwrap_or_default();
    let wanted = kata.function(&part.id).map_or(0, |function| function.inputs().count());
    let message = format!("`{}` takes {}, not counting a generator", part.id, counted(wanted, "argument"));
    require(args.len() == wanted, spanned, message)?;
    let returns = example.returns.as_ref().map(values).transpose()?;
    require(returns.as_ref().is_none_or(|values| values.len() == 1), spanned, "`returns` is one value")?;
    let scripts =
        example.script.iter().map(|(function, answers)| Ok((used(function, part)?, values(answers)?)));
    Ok(Case {
        args,
        typed: example.typed.clone(),
        scripts: scripts.collect::<Checked<_>>()?,
        returns: returns.and_then(|mut values| values.pop()),
        times: example.times.unwrap_or(1).max(1),
    })
}

fn rule(spanned: &Spanned<RuleEntry>, kata: &Kata, defined: &[Signature]) -> Checked<Rule> {
    let entry = spanned.get_ref();
    let lacks = |key: &str| (entry.id.span(), format!("a rule of this kind needs `{key}`"));
    require((0.0..1.0).contains(&entry.keeps), &entry.id, "`keeps` is a share: 0 or more, and below 1")?;
    let functions = || -> Checked<Vec<String>> {
        let listed = entry.functions.as_ref().ok_or_else(|| lacks("functions"))?;
        listed.iter().map(|name| one_of(name, "a function of the reference", names(defined))).collect()
    };
    let original = entry.original.as_ref().map(|name| {
        let missing = (name.span(), format!("create {}", kata.path("checks", name.get_ref())));
        kata.text("checks", name.get_ref()).map(str::to_owned).ok_or(missing)
    });
    let original = original.transpose()?;
    let graded = || kata.parts.iter().filter(|part| part.subject == Subject::Function).map(|part| &part.id);
    let parts: Vec<String> =
        entry.parts.iter().map(|id| one_of(id, "a graded function", graded())).collect::<Checked<_>>()?;
    let demand = match entry.kind {
        RuleKind::NoWords => Demand::NoWords(entry.words.clone().ok_or_else(|| lacks("words"))?),
        RuleKind::Methods => Demand::Methods {
            allow: entry.allow.clone().ok_or_else(|| lacks("allow"))?,
            groups: entry.groups.clone(),
        },
        RuleKind::Repair => {
            let original = original.ok_or_else(|| lacks("original"))?;
            for part in &entry.parts {
                let has = syntax::function(&syntax::parse(&original), part.get_ref()).is_some();
                require(has, part, "put this function, as the skeleton has it, in the rule's `original`")?;
            }
            Demand::Repair { original }
        }
        RuleKind::Loop => Demand::Loop,
        RuleKind::Calls => Demand::Calls(functions()?),
        RuleKind::Imports => Demand::Imports(functions()?),
        RuleKind::AnotherWay => Demand::AnotherWay { functions: functions()?, original },
    };
    let checks = kata.parts.iter().filter(|part| parts.contains(&part.id)).flat_map(|part| &part.checks);
    let id = new_id(&entry.id, kata.rules.iter().map(|rule| &rule.id).chain(checks.map(|check| &check.id)))?;
    Ok(Rule { id, parts, keeps: entry.keeps, demand })
}
