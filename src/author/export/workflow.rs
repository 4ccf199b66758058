//! Adds katas to a repository's workflow, and keeps all else that it has.
//!
//! The workflow may be from an older grader, or edited by the instructor.

const CHECK: &str = "- run: kata check --kata ";
const COMPONENT: &str = "- run: rustup component add ";

/// The workflow with a step for each kata and each component that it lacks. They go before its first check.
/// `None` if it has no step that checks a kata.
pub(super) fn with_steps(workflow: &str, katas: &[&str], components: &[&str]) -> Option<String> {
    let mut lines: Vec<String> = workflow.lines().map(str::to_owned).collect();
    let first_check = lines.iter().position(|line| line.trim_start().starts_with(CHECK))?;
    let indent = " ".repeat(lines[first_check].find('-')?);
    let has_step = |command: &str, name: &str| {
        let mut arguments = workflow.lines().filter_map(|line| line.trim_start().strip_prefix(command));
        arguments.any(|words| words.split_whitespace().next() == Some(name))
    };
    let mut steps = Vec::new();
    for component in components.iter().filter(|component| !has_step(COMPONENT, component)) {
        steps.push(format!("{indent}{COMPONENT}{component}"));
    }
    for kata in katas.iter().filter(|kata| !has_step(CHECK, kata)) {
        steps.push(format!("{indent}{CHECK}{kata} --format github"));
        steps.push(indent.clone() + "  if: ${{ !cancelled() }}");
    }
    if steps.is_empty() {
        return Some(workflow.to_owned());
    }
    lines.splice(first_check..first_check, steps);
    Some(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_missing_steps_are_added() {
        let old = "steps:\n  - uses: mine\n  - run: kata check --kata ab --format github\n";
        let new = "steps:\n  - uses: mine\n  - run: rustup component add clippy\n  \
                   - run: kata check --kata a --format github\n    if: ${{ !cancelled() }}\n  \
                   - run: kata check --kata ab --format github\n";
        assert_eq!(with_steps(old, &["a", "ab"], &["clippy"]).unwrap(), new);
        assert_eq!(with_steps(new, &["a", "ab"], &["clippy"]).unwrap(), new);
        assert_eq!(with_steps("steps: []\n", &["a"], &[]), None);
    }
}
