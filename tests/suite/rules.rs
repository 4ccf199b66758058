//! The course's rules, however the code is spelled.

use crate::support::*;
use kata::result::Standing;

const DRAW: &str = "balls.sample(rng, num.unwrap_or(5))";

fn drawing(then: &str) -> Handin {
    Handin::of("lotto").replacing(DRAW, &format!("let mut v = {DRAW};\n{then}\nv"))
}

#[test]
fn an_untaught_method_is_found_however_it_is_spelled() {
    for (then, helper) in [
        ("v.sort();", ""),
        ("<[u32]>::sort(&mut v);", ""),
        ("let tidy = <[_]>::sort; tidy(&mut v[..]);", ""),
        ("assert!({ v.sort(); true });", ""),
        ("tidy(&mut v);", "fn tidy(v: &mut [u32]) { v.r#sort() }"),
        ("call!(v, sort);", ""),
    ] {
        let handin = drawing(then).appending(helper).replacing(
            "use rand_pcg",
            "macro_rules! call { ($v:ident, $m:ident) => { $v.$m() } }\nuse rand_pcg",
        );
        let grade = handin.grade();
        assert_loses(&grade, "generate_numbers", "sort` has not been taught");
        let part = grade.part("generate_numbers").unwrap();
        assert_eq!(
            (part.score, part.would_earn, part.standing),
            (0.0, Some(27.5), Standing::WorksButBreaksRule)
        );
    }
}

#[test]
fn what_only_looks_forbidden_is_free() {
    let then = "// v.sort(); break\nlet _ = (\"v.push(1); continue\", 1_u32.max(2), u32::try_from(v.len()).unwrap(), 0..v.len());";
    assert_full(
        &drawing(then)
            .appending("#[cfg(test)] mod tests { #[test] fn t() { loop { vec![1].sort(); break; } } }")
            .grade(),
    );
}

#[test]
fn a_repair_may_change_expressions_only() {
    let changed = |old, new| {
        Handin::of("lotto").replacing(old, new).appending("fn same(n: usize) -> usize { n }").grade()
    };
    assert_full(&changed("matches += 1;", "matches = matches + 1;"));
    assert_full(&changed("    0\n}", "    return 0;\n}"));
    for (new, words) in [
        ("let missed = { attempt.len() - matches };", "no closure or block"),
        ("let missed = (|| attempt.len() - matches)();", "no closure or block"),
        ("let missed = same(attempt.len() - matches);", "does not call `same`"),
        ("let all = attempt.len(); let missed = all - matches;", "but the original has an `if` here"),
    ] {
        assert_loses(&changed("let missed = attempt.len() - matches;", new), "lotto_prize", words);
    }
}

#[test]
fn a_search_may_not_lean_on_the_original_under_another_name() {
    let search = "use crate::lotto::lotto_prize as other;
        pub fn lotto_prize_search(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 { other(attempt, winning, prizes) }";
    assert_loses(
        &Handin::of("lotto").patched("extra.rs", search).grade(),
        "lotto_prize_search",
        "calls `lotto_prize`",
    );
}
