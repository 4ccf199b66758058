//! Adds the code that notes each step of a function, and the variables that the step uses.
//!
//! A variable is read only where the student's own line names it. So few reads are refused by the compiler, and
//! no value in a trace is out of date.

use super::additions::{AdditionId, Additions, Risk};
use super::rows::Site;
use super::variables::{self, Local};
use crate::compiler::generated::OWN;
use crate::syntax::{self, span};
use ra_ap_syntax::ast::{self, HasLoopBody};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use std::ops::Range;

/// The work on one function.
pub(super) struct Steps<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub additions: &'a mut Additions,
    pub sites: &'a mut Vec<Site>,
    /// The variables that can be named here, the latest last.
    pub scope: Vec<Local>,
    /// What follows the name in a `let` for the result, as in `: u32`. `None` where no result is noted.
    pub result_type: Option<String>,
}

/// The note of a result, which is closed after all that is added inside the result's expression.
struct OpenResult {
    addition: AdditionId,
    site: usize,
    end: usize,
}

fn range(node: &SyntaxNode) -> Range<usize> {
    span(node.text_range())
}

/// The offset just inside the block's opening brace.
pub(super) fn inside(block: &ast::BlockExpr) -> Option<usize> {
    Some(span(block.stmt_list()?.l_curly_token()?.text_range()).end)
}

/// `name` or `Type::name`. The `fmt` of `Display` has the name by which a test calls it.
fn name_as_called(function: &ast::Fn) -> String {
    let name = syntax::outline::full_name(function.syntax()).replace(OWN, "");
    let implemented =
        function.syntax().ancestors().find_map(ast::Impl::cast).and_then(|block| block.trait_());
    if implemented.is_some_and(|it| it.to_string().ends_with("Display")) {
        return name.replace("::fmt", "::to_string");
    }
    name
}

fn result_type(function: &ast::Fn) -> Option<String> {
    let words = syntax::words(function.ret_type()?.ty()?.syntax());
    if words.iter().any(|word| word == "impl" || word == "!") {
        return None;
    }
    Some(format!(": {}", words.join(" ")))
}

fn is_assignment(node: &SyntaxNode) -> bool {
    let operator = ast::BinExpr::cast(node.clone()).and_then(|binary| binary.op_kind());
    matches!(operator, Some(ast::BinaryOp::Assignment { .. }))
}

impl Steps<'_> {
    /// Notes that the function is called, with its arguments. Returns its statements.
    fn call(&mut self, function: &ast::Fn) -> Option<ast::StmtList> {
        let body = function.body()?;
        let start = inside(&body)?;
        self.scope = variables::declared(function.param_list()?.syntax());
        self.result_type = result_type(function);
        let site = self.site_of_lines(syntax::start_of(function.syntax())..start);
        let guard = "let __trace_call = crate::__trace::enter();".to_owned();
        self.additions.add(start, guard, range(function.syntax()), Risk::Small);
        self.sites[site].function = Some(name_as_called(function));
        self.sites[site].can_change = self.scope.iter().any(|parameter| parameter.is_mutable);
        self.note(start, "call", site, &self.scope.clone(), function.syntax());

        body.stmt_list()
    }

    /// Notes no step between the call and its result.
    pub fn call_and_result(&mut self, function: &ast::Fn) -> Option<()> {
        let tail = self.call(function)?.tail_expr();
        self.result_type.as_ref()?;
        let ending = tail.map(|tail| self.open_result(tail.syntax()));
        for leave in function.syntax().descendants().filter_map(ast::ReturnExpr::cast) {
            let is_function =
                |node: &SyntaxNode| matches!(node.kind(), SyntaxKind::FN | SyntaxKind::CLOSURE_EXPR);
            let is_own = leave.syntax().ancestors().find(is_function).as_ref() == Some(function.syntax());
            if let Some(value) = leave.expr().filter(|_| is_own) {
                let result = self.open_result(value.syntax());
                self.close_result(result);
            }
        }
        self.close_result(ending?);
        Some(())
    }

    pub fn function(&mut self, function: &ast::Fn) -> Option<()> {
        let list = self.call(function)?;
        for statement in list.statements() {
            self.statement(statement.syntax());
        }
        let tail = list.tail_expr()?;
        if self.result_type.is_none() {
            self.statement(tail.syntax());
            return Some(());
        }
        self.note_line(tail.syntax());
        self.result(tail.syntax());
        Some(())
    }

    fn site_of_lines(&mut self, code: Range<usize>) -> usize {
        self.sites.push(Site {
            file: self.file.to_owned(),
            line: syntax::line_of(self.text, code.start),
            last_line: syntax::line_of(self.text, code.end),
            function: None,
            can_change: false,
        });
        self.sites.len() - 1
    }

    /// A site at the node's first token, past its comments.
    fn site_of(&mut self, node: &SyntaxNode) -> usize {
        let first = syntax::tokens(node).next().map_or(node.text_range(), |token| token.text_range());
        self.site_of_lines(span(first).start..range(node).end)
    }

    /// Adds statements at `offset` that note a step of `node`, and then the values of `locals`.
    fn note(&mut self, offset: usize, kind: &str, site: usize, locals: &[Local], node: &SyntaxNode) {
        self.additions.add(
            offset,
            format!(" crate::__trace::step({kind:?}, {site});"),
            range(node),
            Risk::Small,
        );
        for local in locals {
            if local.is_closure {
                self.additions.add(
                    offset,
                    format!(" crate::__trace::closure({:?});", local.name),
                    range(node),
                    Risk::Small,
                );
                continue;
            }
            let is_late = offset == range(node).end;
            let risk = if is_late && !local.is_mutable { Risk::LongerBorrow } else { Risk::Small };
            self.additions.add(offset, format!(" crate::__trace_value!({});", local.name), range(node), risk);
        }
    }

    /// Notes that the statement is about to run. Returns its site.
    fn note_line(&mut self, node: &SyntaxNode) -> usize {
        let site = self.site_of(node);
        let used = variables::used_directly(node, &self.scope);
        self.note(range(node).start, "line", site, &used, node);
        site
    }

    /// Puts punctuation into the code. It is needed for as long as any note is, so it is never given up.
    fn punctuate(&mut self, offset: usize, text: &str) {
        self.additions.add(offset, text.to_owned(), 0..0, Risk::Small);
    }

    /// A statement, or the expression at the end of a block.
    fn statement(&mut self, node: &SyntaxNode) {
        if ast::Item::can_cast(node.kind()) {
            return;
        }
        let site = self.note_line(node);
        let mut used = variables::used_directly(node, &self.scope);
        self.visit(node);
        let end = range(node).end;
        if let Some(binding) = ast::LetStmt::cast(node.clone()) {
            let mut declared = binding.pat().map(|it| variables::declared(it.syntax())).unwrap_or_default();
            let is_closure = matches!(binding.initializer(), Some(ast::Expr::ClosureExpr(_)));
            for local in &mut declared {
                local.is_closure = is_closure;
            }
            self.scope.extend(declared.clone());
            if binding.initializer().is_some() && !is_closure {
                used.retain(|old| declared.iter().all(|new| new.name != old.name));
                used.extend(declared);
                self.note(end, "line", site, &used, node);
            }
            return;
        }
        let is_statement = node.kind() == SyntaxKind::EXPR_STMT;
        let inner = node.first_child().filter(|_| is_statement).unwrap_or(node.clone());
        match inner.kind() {
            SyntaxKind::FOR_EXPR | SyntaxKind::WHILE_EXPR => self.note_end_of_loop(node),
            SyntaxKind::LOOP_EXPR if is_statement => self.note_end_of_loop(node),
            SyntaxKind::IF_EXPR
            | SyntaxKind::MATCH_EXPR
            | SyntaxKind::BLOCK_EXPR
            | SyntaxKind::RETURN_EXPR => {}
            _ if is_statement => self.note(end, "line", site, &used, node),
            _ if is_assignment(node) => {
                self.punctuate(end, ";");
                self.note(end, "line", site, &used, node);
            }
            _ => {}
        }
    }

    fn note_end_of_loop(&mut self, node: &SyntaxNode) {
        let end = range(node).end;
        let site = self.site_of(node);
        let mut changed = variables::used_anywhere(node, &self.scope);
        changed.retain(|local| local.is_mutable);
        self.note(end, "end", site, &changed, node);
    }

    /// Adds the notes that belong inside the node. What is declared there is out of scope afterwards.
    fn visit(&mut self, node: &SyntaxNode) {
        let outer_scope = self.scope.len();
        if let Some(list) = ast::StmtList::cast(node.clone()) {
            for statement in list.statements() {
                self.statement(statement.syntax());
            }
            if let Some(tail) = list.tail_expr() {
                self.statement(tail.syntax());
            }
        } else if let Some(arm) = ast::MatchArm::cast(node.clone()) {
            self.arm(&arm);
        } else if let Some(expression) = ast::Expr::cast(node.clone()) {
            self.expression(&expression);
        } else if !ast::Type::can_cast(node.kind()) {
            self.visit_children(node);
        }
        self.scope.truncate(outer_scope);
    }

    fn visit_children(&mut self, node: &SyntaxNode) {
        for child in node.children() {
            self.visit(&child);
        }
    }

    fn expression(&mut self, expression: &ast::Expr) -> Option<()> {
        let node = expression.syntax();
        match expression {
            ast::Expr::IfExpr(branch) => self.branch(branch)?,
            ast::Expr::ForExpr(each) => {
                self.visit(each.iterable()?.syntax());
                self.pass(node, &each.loop_body()?, variables::declared(each.pat()?.syntax()))?;
            }
            ast::Expr::WhileExpr(repeat) => {
                let declared = self.condition(repeat.condition()?.syntax());
                self.pass(node, &repeat.loop_body()?, declared)?;
            }
            ast::Expr::LoopExpr(repeat) => self.pass(node, &repeat.loop_body()?, Vec::new())?,
            ast::Expr::ReturnExpr(leave) if self.result_type.is_some() => self.result(leave.expr()?.syntax()),
            ast::Expr::ClosureExpr(closure) => {
                self.scope.extend(variables::declared(closure.param_list()?.syntax()));
                // A `return` in a closure does not leave the function.
                let result_type = self.result_type.take();
                self.visit_children(node);
                self.result_type = result_type;
            }
            _ => self.visit_children(node),
        }
        Some(())
    }

    fn branch(&mut self, branch: &ast::IfExpr) -> Option<()> {
        let outer_scope = self.scope.len();
        let condition = branch.condition()?;
        let declared = self.condition(condition.syntax());
        let block = branch.then_branch()?;
        if has_let(condition.syntax()) {
            let site = self.site_of(condition.syntax());
            self.note(inside(&block)?, "true", site, &declared, block.syntax());
        }
        self.scope.extend(declared);
        self.visit(block.syntax());
        self.scope.truncate(outer_scope);
        match branch.else_branch()? {
            ast::ElseBranch::Block(block) => self.visit(block.syntax()),
            ast::ElseBranch::IfExpr(next) => self.visit(next.syntax()),
        }
        Some(())
    }

    /// Notes whether the condition holds, unless it has a `let`. Returns the variables that it declares.
    fn condition(&mut self, node: &SyntaxNode) -> Vec<Local> {
        if has_let(node) {
            return variables::declared_by_condition(node);
        }
        let Range { start, end } = range(node);
        let site = self.site_of(node);
        self.punctuate(start, " ({");
        self.note(start, "line", site, &variables::used_directly(node, &self.scope), node);
        let call = self.additions.add(
            start,
            format!(" crate::__trace::condition({site}, "),
            start..end,
            Risk::Small,
        );
        self.visit(node);
        self.additions.extend(call, end, ")".to_owned());
        self.punctuate(end, "})");
        Vec::new()
    }

    /// Notes the start of each pass through a loop.
    fn pass(&mut self, whole: &SyntaxNode, body: &ast::BlockExpr, declared: Vec<Local>) -> Option<()> {
        let site = self.site_of(whole);
        self.note(inside(body)?, "pass", site, &declared, body.syntax());
        self.scope.extend(declared);
        self.visit(body.syntax());
        Some(())
    }

    fn arm(&mut self, arm: &ast::MatchArm) -> Option<()> {
        let declared = variables::declared(arm.pat()?.syntax());
        self.scope.extend(declared.clone());
        let value = arm.expr()?;
        let Range { start, end } = range(value.syntax());
        let site = self.site_of(arm.syntax());
        self.punctuate(start, "{");
        self.note(start, "line", site, &declared, arm.syntax());
        if matches!(value, ast::Expr::BlockExpr(_)) {
            self.visit(value.syntax());
        } else {
            self.statement(value.syntax());
        }
        self.punctuate(end, "}");
        Some(())
    }

    /// Notes the value that the function returns.
    fn result(&mut self, node: &SyntaxNode) {
        let result = self.open_result(node);
        self.visit(node);
        self.close_result(result);
    }

    fn open_result(&mut self, node: &SyntaxNode) -> OpenResult {
        let Range { start, end } = range(node);
        let site = self.site_of(node);
        let opening = format!(" {{ let __result{} = ", self.result_type.as_deref().unwrap_or_default());
        let addition = self.additions.add(start, opening, start..end, Risk::Small);
        OpenResult { addition, site, end }
    }

    fn close_result(&mut self, OpenResult { addition, site, end }: OpenResult) {
        let closing = format!(
            "; crate::__trace::step(\"return\", {site}); crate::__trace_value!(__result); __result }}"
        );
        self.additions.extend(addition, end, closing);
    }
}

/// Whether a condition has a `let` of its own.
fn has_let(condition: &SyntaxNode) -> bool {
    match condition.kind() {
        SyntaxKind::LET_EXPR => true,
        SyntaxKind::BIN_EXPR => condition.children().any(|side| has_let(&side)),
        _ => false,
    }
}
