//! Tells a repair from a rewrite: a repair has the original's kinds of statement, in their order.

use crate::syntax;
use crate::syntax::reach::{Definition, Program};
use ra_ap_syntax::ast::{self, Expr, HasLoopBody};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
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

impl Kind {
    fn words(self) -> &'static str {
        match self {
            Kind::Let => "a `let`",
            Kind::For => "a `for`",
            Kind::While => "a `while`",
            Kind::Loop => "a `loop`",
            Kind::If => "an `if`",
            Kind::Else => "an `else`",
            Kind::Assignment => "an assignment",
            Kind::Answer => "a returned value",
            Kind::Other => "some other statement",
        }
    }
}

struct Statement {
    kind: Kind,
    node: SyntaxNode,
    /// The first closure or block in its expressions, but for its body.
    nested: Option<SyntaxToken>,
}

fn nested_code(node: &SyntaxNode, bodies: &[SyntaxNode]) -> Option<SyntaxToken> {
    let tokens: Vec<SyntaxToken> = syntax::tokens(node)
        .filter(|token| !token.parent_ancestors().any(|outer| bodies.contains(&outer)))
        .collect();
    let opens = |at: usize| match tokens[at].kind() {
        T!['{'] => true,
        T![|] | T![||] => {
            at > 0 && matches!(tokens[at - 1].kind(), T!['('] | T!['['] | T![,] | T![=] | T![move])
        }
        _ => false,
    };
    (0..tokens.len()).find(|at| opens(*at)).map(|at| tokens[at].clone())
}

/// In order, whatever the braces. What a repair of a print leaves behind is no statement.
fn statements(block: &SyntaxNode) -> Vec<Statement> {
    let list = block.children().find(|child| child.kind() == SyntaxKind::STMT_LIST);
    let inside = list.into_iter().flat_map(|list| list.children());
    inside
        .filter(|node| {
            !matches!(node.kind(), SyntaxKind::USE | SyntaxKind::ATTR) && !syntax::is_test_code(node)
        })
        .flat_map(|node| statement(&node))
        .collect()
}

fn statement(node: &SyntaxNode) -> Vec<Statement> {
    let one = |kind: Kind, bodies: &[SyntaxNode]| Statement {
        kind,
        node: node.clone(),
        nested: nested_code(node, bodies),
    };
    let is_tail = node.kind() != SyntaxKind::EXPR_STMT;
    let expression = if is_tail { Expr::cast(node.clone()) } else { node.children().find_map(Expr::cast) };
    let (kind, body, otherwise) = match expression {
        None if node.kind() == SyntaxKind::LET_STMT => return vec![one(Kind::Let, &[])],
        Some(Expr::BlockExpr(block)) => return statements(block.syntax()),
        Some(Expr::ParenExpr(_) | Expr::TupleExpr(_)) if !is_tail && is_inert(node) => return Vec::new(),
        Some(Expr::ForExpr(repeat)) => (Kind::For, repeat.loop_body(), None),
        Some(Expr::WhileExpr(repeat)) => (Kind::While, repeat.loop_body(), None),
        Some(Expr::LoopExpr(repeat)) => (Kind::Loop, repeat.loop_body(), None),
        Some(Expr::IfExpr(choice)) => (Kind::If, choice.then_branch(), choice.else_branch()),
        Some(Expr::BinExpr(binary)) if matches!(binary.op_kind(), Some(ast::BinaryOp::Assignment { .. })) => {
            (Kind::Assignment, None, None)
        }
        Some(Expr::ReturnExpr(_)) => (Kind::Answer, None, None),
        Some(_) if is_tail => (Kind::Answer, None, None),
        _ => (Kind::Other, None, None),
    };
    let otherwise = otherwise.map(|branch| match branch {
        ast::ElseBranch::Block(block) => block.syntax().clone(),
        ast::ElseBranch::IfExpr(choice) => choice.syntax().clone(),
    });
    let bodies: Vec<SyntaxNode> =
        body.iter().map(|body| body.syntax().clone()).chain(otherwise.clone()).collect();
    let mut inner = body.iter().flat_map(|body| statements(body.syntax())).collect::<Vec<_>>();
    if let Some(branch) = otherwise.filter(|branch| !statement(branch).is_empty()) {
        inner.push(Statement { kind: Kind::Else, node: branch.clone(), nested: None });
        inner.extend(statement(&branch));
    }
    let head = one(kind, &bodies);
    if body.is_some() && inner.is_empty() && head.nested.is_none() {
        return Vec::new();
    }
    [head].into_iter().chain(inner).collect()
}

fn is_inert(node: &SyntaxNode) -> bool {
    let acts = |inner: &SyntaxNode| match Expr::cast(inner.clone()) {
        Some(Expr::BinExpr(binary)) => matches!(binary.op_kind(), Some(ast::BinaryOp::Assignment { .. })),
        Some(Expr::ReturnExpr(_) | Expr::BlockExpr(_) | Expr::MatchExpr(_)) => true,
        _ => false,
    };
    !node.descendants().any(|inner| acts(&inner))
}

/// The first thing that makes `function` more than a repair of its namesake in `original`.
pub fn first_change(
    program: &Program,
    function: &Definition,
    original: &str,
) -> Option<(SyntaxToken, String)> {
    let body = |function: ast::Fn| Some(statements(function.body()?.syntax()));
    let original = syntax::function(&syntax::parse(original), &function.name)?;
    let (old, new) = (body(original.clone())?, body(ast::Fn::cast(function.node.clone())?)?);
    for index in 0..old.len().max(new.len()) {
        let (old, Some(new)) = (old.get(index), new.get(index)) else {
            return Some((
                function.node.last_token()?,
                format!("the original goes on with {}", old[index].kind.words()),
            ));
        };
        let start = syntax::tokens(&new.node).next()?;
        match (old, &new.nested) {
            (None, _) => {
                return Some((start, format!("this is {}, and the original has ended", new.kind.words())));
            }
            (Some(old), _) if old.kind != new.kind => {
                return Some((
                    start,
                    format!("this is {}, where the original has {}", new.kind.words(), old.kind.words()),
                ));
            }
            (Some(Statement { nested: None, .. }), Some(token)) => {
                return Some((token.clone(), "the original has no closure or block here".to_owned()));
            }
            _ => {}
        }
    }
    let is_code = |found: &&Definition| {
        found.node.kind() != SyntaxKind::USE_TREE
            && !(found.node.kind() == SyntaxKind::CONST && nested_code(&found.node, &[]).is_none())
    };
    let is_new = |found: &&Definition| !syntax::reach::mentions_name(original.syntax(), &found.name);
    let reached = program.reached(function, &[]).into_iter().skip(1);
    let called = reached.chain(program.named_in(function)).filter(is_code).find(is_new)?;
    let mention = syntax::tokens(&function.node).filter(|token| token.text() == called.name).last();
    Some((
        mention.or(super::name_token(&function.node))?,
        format!("the original does not call `{}`", called.name),
    ))
}
