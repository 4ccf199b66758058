//! Rust source as a syntax tree. The parser survives errors and keeps byte ranges.

pub mod balance;
pub(crate) mod body;
mod definitions;
mod edit;
pub(crate) mod functions;
mod input;
pub mod literal;
pub(crate) mod lost_braces;
pub(crate) mod modules;
pub(crate) mod odd_characters;
pub(crate) mod outline;
mod signature;
pub(crate) mod stray_text;
mod tree;

pub use edit::{Edits, blank, overlay};
pub use functions::{function, functions, is_stub, items};
pub use signature::{Param, Signature, Type};
pub use tree::{
    Sources, attributes, bracket_step, in_test_code, is_test_code, line_of, name_of, offset_of, outermost,
    parse, span, start_of, tokens, words,
};

pub(crate) use body::Body;
pub(crate) use definitions::{Definition, DefinitionIndex, mentions_name, split_into_words};
pub(crate) use functions::{is_free_function, is_unfinished, modules_around};
pub(crate) use input::{ignores_arguments, ignores_input};
pub(crate) use modules::{
    Module, file_name, folder_of, has_computed_module, may_include_code, module_name, module_places,
    module_places_by_words, modules, resolved,
};
pub(crate) use odd_characters::conflicts;
pub(crate) use outline::{Outline, last_name};
pub(crate) use tree::{has_word, import_leaves, is_test_function, lines_of};
