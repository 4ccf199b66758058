//! Compares the shape of code: whether it is a repair or a rewrite, and whether two pieces solve a task in the same way.
//!
//! A repair has the original's kinds of statement, in their order.

use super::inspector::{FileToken, is_loop, name_token, tokens_of};
use super::method_calls::{self, OwnCalls};
use crate::syntax::{self, Definition, DefinitionIndex};
use ra_ap_syntax::ast::{self, Expr, HasLoopBody};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
enum StatementKind {
    Let,
    For,
    While,
    Loop,
    If,
    Else,
    Assignment,
    /// `return x;`, or a last expression.
    Answer,
    Other,
}

impl StatementKind {
    fn words(self) -> &'static str {
        match self {
            StatementKind::Let => "a `let`",
            StatementKind::For => "a `for`",
            StatementKind::While => "a `while`",
            StatementKind::Loop => "a `loop`",
            StatementKind::If => "an `if`",
            StatementKind::Else => "an `else`",
            StatementKind::Assignment => "an assignment",
            StatementKind::Answer => "a returned value",
            StatementKind::Other => "some other statement",
        }
    }
}

struct Statement {
    kind: StatementKind,
    node: SyntaxNode,
    /// The first closure or block in its expressions, but for its body.
    nested: Option<SyntaxToken>,
}

impl Statement {
    /// A statement with no body of its own.
    fn simple(kind: StatementKind, node: &SyntaxNode) -> Statement {
        Statement { kind, node: node.clone(), nested: nested_code(node, &[]) }
    }
}

/// A difference that makes a function more than a repair.
pub(super) struct Change {
    pub(super) token: SyntaxToken,
    pub(super) remark: String,
}

/// The first thing that makes `function` more than a repair of the function of its name in `original`.
pub(super) fn first_change(index: &DefinitionIndex, function: &Definition, original: &str) -> Option<Change> {
    let original = syntax::function(&syntax::parse(original), &function.name)?;
    let old = statements(original.body()?.syntax());
    let new = statements(ast::Fn::cast(function.node.clone())?.body()?.syntax());
    for (position, statement) in new.iter().enumerate() {
        if let Some(change) = changed_statement(old.get(position), statement) {
            return Some(change);
        }
    }
    if let Some(dropped) = old.get(new.len()) {
        let remark = format!("your code ends here, but the original still has {}", dropped.kind.words());
        return Some(Change { token: function.node.last_token()?, remark });
    }
    new_call(index, function, &original)
}

/// How a statement differs from the one that the original has in its place.
fn changed_statement(old: Option<&Statement>, new: &Statement) -> Option<Change> {
    let start = syntax::tokens(&new.node).next()?;
    let Some(old) = old else {
        let remark = format!("this is {}, but the original has no more statements", new.kind.words());
        return Some(Change { token: start, remark });
    };
    if old.kind != new.kind {
        let remark = format!("this is {}, but the original has {} here", new.kind.words(), old.kind.words());
        return Some(Change { token: start, remark });
    }
    if let Some(token) = &new.nested
        && old.nested.is_none()
    {
        let remark = "the original has no closure or block here".to_owned();
        return Some(Change { token: token.clone(), remark });
    }
    None
}

/// A use of a helper that the original does not use. A rewrite could hide there.
fn new_call(index: &DefinitionIndex, function: &Definition, original: &ast::Fn) -> Option<Change> {
    let helpers = index.reached(function, &[]).into_iter().skip(1);
    let called = helpers
        .chain(index.named_in(function))
        .find(|found| holds_code(found) && !syntax::mentions_name(original.syntax(), &found.name))?;
    let mention = syntax::tokens(&function.node).filter(|token| token.text() == called.name).last();
    let token = mention.or(name_token(&function.node))?;
    Some(Change { token, remark: format!("the original does not call `{}`", called.name) })
}

/// Whether a definition is more than an import or a plain constant.
fn holds_code(definition: &Definition) -> bool {
    match definition.node.kind() {
        SyntaxKind::USE_TREE => false,
        SyntaxKind::CONST => nested_code(&definition.node, &[]).is_some(),
        _ => true,
    }
}

/// The token that opens the first closure or block in `node`, outside its `bodies`.
fn nested_code(node: &SyntaxNode, bodies: &[SyntaxNode]) -> Option<SyntaxToken> {
    let mut previous = None;
    for token in syntax::tokens(node) {
        if token.parent_ancestors().any(|outer| bodies.contains(&outer)) {
            continue;
        }
        let starts_expression = matches!(previous, Some(T!['('] | T!['['] | T![,] | T![=] | T![move]));
        let opens_closure = starts_expression && matches!(token.kind(), T![|] | T![||]);
        if opens_closure || token.kind() == T!['{'] {
            return Some(token);
        }
        previous = Some(token.kind());
    }
    None
}

/// The statements of a block and of the blocks inside it, in order, whatever the braces.
fn statements(block: &SyntaxNode) -> Vec<Statement> {
    let Some(list) = block.children().find(|child| child.kind() == SyntaxKind::STMT_LIST) else {
        return Vec::new();
    };
    list.children()
        .filter(|node| {
            !matches!(node.kind(), SyntaxKind::USE | SyntaxKind::ATTR) && !syntax::is_test_code(node)
        })
        .flat_map(|node| flattened(&node))
        .collect()
}

/// One statement, followed by those in its bodies. What the repair of a print leaves behind is no statement.
fn flattened(node: &SyntaxNode) -> Vec<Statement> {
    let is_tail = node.kind() != SyntaxKind::EXPR_STMT;
    let expression = if is_tail { Expr::cast(node.clone()) } else { node.children().find_map(Expr::cast) };
    let simple = |kind| vec![Statement::simple(kind, node)];
    match expression {
        None if node.kind() == SyntaxKind::LET_STMT => simple(StatementKind::Let),
        Some(Expr::BlockExpr(block)) => statements(block.syntax()),
        Some(Expr::ParenExpr(_) | Expr::TupleExpr(_)) if !is_tail && does_nothing(node) => Vec::new(),
        Some(Expr::ForExpr(repeat)) => compound(StatementKind::For, node, repeat.loop_body(), None),
        Some(Expr::WhileExpr(repeat)) => compound(StatementKind::While, node, repeat.loop_body(), None),
        Some(Expr::LoopExpr(repeat)) => compound(StatementKind::Loop, node, repeat.loop_body(), None),
        Some(Expr::IfExpr(choice)) => {
            compound(StatementKind::If, node, choice.then_branch(), else_branch(&choice))
        }
        Some(Expr::BinExpr(binary)) if is_assignment(&binary) => simple(StatementKind::Assignment),
        Some(Expr::ReturnExpr(_)) => simple(StatementKind::Answer),
        Some(_) if is_tail => simple(StatementKind::Answer),
        _ => simple(StatementKind::Other),
    }
}

/// A loop or an `if`, followed by the statements in it. One that holds no code is left out.
fn compound(
    kind: StatementKind,
    node: &SyntaxNode,
    body: Option<ast::BlockExpr>,
    otherwise: Option<SyntaxNode>,
) -> Vec<Statement> {
    let mut bodies = Vec::new();
    let mut inside = Vec::new();
    if let Some(body) = &body {
        bodies.push(body.syntax().clone());
        inside.extend(statements(body.syntax()));
    }
    if let Some(branch) = otherwise {
        bodies.push(branch.clone());
        let in_branch = flattened(&branch);
        if !in_branch.is_empty() {
            inside.push(Statement { kind: StatementKind::Else, node: branch, nested: None });
            inside.extend(in_branch);
        }
    }
    let head = Statement { kind, node: node.clone(), nested: nested_code(node, &bodies) };
    if body.is_some() && inside.is_empty() && head.nested.is_none() {
        return Vec::new();
    }
    inside.insert(0, head);
    inside
}

fn else_branch(choice: &ast::IfExpr) -> Option<SyntaxNode> {
    match choice.else_branch()? {
        ast::ElseBranch::Block(block) => Some(block.syntax().clone()),
        ast::ElseBranch::IfExpr(next) => Some(next.syntax().clone()),
    }
}

fn is_assignment(binary: &ast::BinExpr) -> bool {
    matches!(binary.op_kind(), Some(ast::BinaryOp::Assignment { .. }))
}

/// Whether the node holds no assignment, `return`, block or `match`.
fn does_nothing(node: &SyntaxNode) -> bool {
    let acts = |expression: Expr| match expression {
        Expr::BinExpr(binary) => is_assignment(&binary),
        Expr::ReturnExpr(_) | Expr::BlockExpr(_) | Expr::MatchExpr(_) => true,
        _ => false,
    };
    !node.descendants().filter_map(Expr::cast).any(acts)
}

/// How code goes about its task, whatever its names and its layout.
#[derive(PartialEq)]
pub(super) struct Approach {
    /// The methods and the collections that it uses.
    tools: BTreeSet<String>,
    loops: usize,
}

impl Approach {
    pub(super) fn of(index: &DefinitionIndex, tokens: &[FileToken]) -> Approach {
        let mut approach = Approach { tools: BTreeSet::new(), loops: 0 };
        for call in method_calls::find(index, &OwnCalls::new(), tokens) {
            if !method_calls::is_incidental(call.name()) {
                approach.tools.insert(call.name().to_owned());
            }
        }
        for at in tokens {
            let word = at.token.text();
            if word.ends_with("Set") || word.ends_with("Map") {
                approach.tools.insert(word.to_owned());
            }
            if is_loop(&at.token) {
                approach.loops += 1;
            }
        }
        approach
    }

    /// Whether a function of this name in `index` has the same approach.
    /// Code with no tools and no loops is too plain to be called a copy.
    pub(super) fn copies(&self, index: &DefinitionIndex, name: &str) -> bool {
        if self.tools.is_empty() && self.loops == 0 {
            return false;
        }
        let mut models = index
            .definitions
            .iter()
            .filter(|found| found.name == name && found.node.kind() == SyntaxKind::FN);
        models.any(|model| *self == Approach::of(index, &tokens_of(&[model])))
    }
}
