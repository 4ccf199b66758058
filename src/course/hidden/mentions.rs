//! Finds the names in some code that may mean an item, and tells them from variables and fields.
//!
//! One name too many only keeps an item public, and one too few would break a test.

use crate::syntax;
use ra_ap_syntax::{AstNode, Edition, SourceFile, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};
use std::collections::BTreeSet;

/// What stands for the `$` of a macro's parameter, so that the macro's body can be parsed.
const DOLLAR: &str = "__dollar_";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mention {
    pub name: String,
    pub form: Form,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// `name`
    Plain,
    /// `value.name()`
    Method,
    /// `owner::name`, with the name of the module or the type.
    Inside(String),
    /// It may mean any item of that name.
    Unknown,
}

/// `pasting_macros` may put an argument after a `.` or a `::`.
pub(super) fn mentions(tokens: &[SyntaxToken], pasting_macros: &BTreeSet<String>) -> BTreeSet<Mention> {
    let mut reader = Reader { pasting_macros, found: BTreeSet::new() };
    reader.read(tokens, &BTreeSet::new(), &Form::Plain);
    reader.found
}

struct Reader<'a> {
    pasting_macros: &'a BTreeSet<String>,
    found: BTreeSet<Mention>,
}

impl Reader<'_> {
    /// `outer` are the variables around the macro call that the tokens are from. A name that stands alone gets the
    /// form `alone`.
    fn read(&mut self, tokens: &[SyntaxToken], outer: &BTreeSet<String>, alone: &Form) {
        for token in tokens {
            let Some(parent) = token.parent() else { continue };
            if parent.kind() != SyntaxKind::TOKEN_TREE {
                self.read_token(token, &parent, outer, alone);
            } else if let Some(owner) = parent.parent().filter(|it| it.kind() != SyntaxKind::TOKEN_TREE)
                && parent.first_token().as_ref() == Some(token)
            {
                let variables = outer | &variables_at(token);
                let called = ast::MacroCall::cast(owner).and_then(|call| last_name(&call.path()?));
                match called {
                    Some(name) if self.pasting_macros.contains(&name) => self.add_every_word(&parent),
                    Some(_) => self.read_brackets(&parent, &variables, alone),
                    None if is_in_attribute(token) => self.add_every_word(&parent),
                    // A macro's names are looked up where it is called.
                    None => self.read_brackets(&parent, &variables, &Form::Unknown),
                }
            }
        }
    }

    fn read_token(
        &mut self,
        token: &SyntaxToken,
        parent: &SyntaxNode,
        outer: &BTreeSet<String>,
        alone: &Form,
    ) {
        let is_variable = |name: &str| outer.contains(name) || variables_at(token).contains(name);
        if token.kind() == SyntaxKind::STRING && is_in_attribute(token) {
            self.add_every_word(parent);
        } else if token.kind() == SyntaxKind::STRING {
            names_in_braces(token.text())
                .filter(|name| !is_variable(name))
                .for_each(|name| self.add(name, alone));
        }
        let Some(owner) = parent.parent().filter(|_| token.kind() == T![ident]) else { return };
        let name = token.text();
        match owner.kind() {
            SyntaxKind::METHOD_CALL_EXPR => self.add(name, &Form::Method),
            SyntaxKind::IDENT_PAT if name.starts_with(char::is_uppercase) => self.add(name, alone),
            SyntaxKind::PATH_SEGMENT => {
                let Some(path) = owner.parent().and_then(ast::Path::cast) else { return };
                let is_value = path.syntax().parent().is_some_and(|it| it.kind() == SyntaxKind::PATH_EXPR);
                match path_before(&path) {
                    Some(before) => self.add(name, &last_name(&before).map_or(Form::Unknown, Form::Inside)),
                    None if is_value && is_variable(name) => {}
                    None => self.add(name, alone),
                }
            }
            // The name of a field, or a name that is declared here.
            _ => {}
        }
    }

    /// Reads a macro's arguments or body as Rust if they are that, and otherwise word by word.
    fn read_brackets(&mut self, tree: &SyntaxNode, variables: &BTreeSet<String>, alone: &Form) {
        if let Some(code) = parsed(tree) {
            return self.read(&Vec::from_iter(syntax::tokens(&code)), variables, alone);
        }
        for inner in tree.children() {
            self.read_brackets(&inner, variables, &Form::Unknown);
        }
        let tokens = Vec::from_iter(syntax::tokens(tree));
        for (index, token) in tokens.iter().enumerate().filter(|(_, it)| it.parent().as_ref() == Some(tree)) {
            let is_beside = |marks: &[&str]| {
                let around = &tokens[index.saturating_sub(1)..tokens.len().min(index + 2)];
                around.iter().any(|it| marks.contains(&it.text()))
            };
            let is_parameter = index > 0 && tokens[index - 1].kind() == T![$];
            if token.kind() == SyntaxKind::STRING {
                let names = names_in_braces(token.text()).filter(|name| !variables.contains(*name));
                names.for_each(|name| self.add(name, &Form::Unknown));
            } else if token.kind() == T![ident]
                && !is_parameter
                && (!variables.contains(token.text()) || is_beside(&[".", ":", "::", "!"]))
            {
                self.add(token.text(), &Form::Unknown);
            }
        }
    }

    fn add_every_word(&mut self, node: &SyntaxNode) {
        syntax::split_into_words(&node.to_string()).for_each(|word| self.add(word, &Form::Unknown));
    }

    fn add(&mut self, name: &str, form: &Form) {
        self.found.insert(Mention { name: name.trim_start_matches("r#").to_owned(), form: form.clone() });
    }
}

/// What is between the brackets, if it is a list of expressions or of statements.
fn parsed(tree: &SyntaxNode) -> Option<SyntaxNode> {
    let text = tree.to_string().replace('$', DOLLAR);
    let inside = text.get(1..text.len().checked_sub(1)?)?;
    [format!("fn f() {{ [{inside}] }}"), format!("fn f() {{ {inside} }}")].iter().find_map(|code| {
        let parse = SourceFile::parse(code, Edition::CURRENT);
        parse.errors().is_empty().then(|| parse.syntax_node())
    })
}

/// The `a` of `a::name`, and of `use a::{name}`.
fn path_before(path: &ast::Path) -> Option<ast::Path> {
    let lists = path.syntax().ancestors().filter(|node| node.kind() == SyntaxKind::USE_TREE_LIST);
    path.qualifier().or_else(|| lists.filter_map(|list| ast::UseTree::cast(list.parent()?)?.path()).next())
}

/// There is none if the path ends in a word such as `Self` or `super`, or in a macro's parameter.
fn last_name(path: &ast::Path) -> Option<String> {
    let token = path.segment()?.name_ref()?.ident_token()?;
    (!token.text().starts_with(DOLLAR)).then(|| token.text().to_owned())
}

/// The variables that code can use at this place.
fn variables_at(token: &SyntaxToken) -> BTreeSet<String> {
    let Some(outermost) = token.parent_ancestors().filter(|it| it.kind() == SyntaxKind::FN).last() else {
        return BTreeSet::new();
    };
    let patterns = outermost.descendants().filter(|node| node.kind() == SyntaxKind::IDENT_PAT);
    let names =
        patterns.filter(|it| is_in_scope(token, it) == Some(true)).filter_map(|it| syntax::name_of(&it));
    names.filter(|name| !name.starts_with(char::is_uppercase)).collect()
}

fn is_in_scope(token: &SyntaxToken, pattern: &SyntaxNode) -> Option<bool> {
    use SyntaxKind::{FOR_EXPR, IF_EXPR, LET_EXPR, LET_STMT, MATCH_ARM, PARAM_LIST, WHILE_EXPR};
    let mut around = pattern.ancestors();
    let maker =
        around.find(|it| matches!(it.kind(), LET_STMT | LET_EXPR | PARAM_LIST | FOR_EXPR | MATCH_ARM))?;
    let (start, end) = match maker.kind() {
        MATCH_ARM => (maker.text_range().start(), maker.text_range().end()),
        FOR_EXPR => (maker.last_child()?.text_range().start(), maker.text_range().end()),
        LET_EXPR => {
            let user = around.find(|it| matches!(it.kind(), IF_EXPR | WHILE_EXPR | MATCH_ARM))?;
            let then = ast::IfExpr::cast(user.clone()).and_then(|it| it.then_branch());
            (maker.text_range().end(), then.map_or(user, |it| it.syntax().clone()).text_range().end())
        }
        _ => (maker.text_range().end(), maker.parent()?.text_range().end()),
    };
    Some((start..end).contains(&token.text_range().start()))
}

fn is_in_attribute(token: &SyntaxToken) -> bool {
    token.parent_ancestors().any(|node| node.kind() == SyntaxKind::ATTR)
}

/// The words of a format string that stand between braces.
fn names_in_braces(string: &str) -> impl Iterator<Item = &str> {
    let pieces = string.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    pieces.flat_map(|piece| piece.split(DOLLAR)).flat_map(syntax::split_into_words)
}
