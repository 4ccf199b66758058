//! Rust source as a syntax tree. The parser survives errors and keeps byte ranges.

pub mod balance;
pub(crate) mod body;
mod brackets;
pub(crate) mod conflicts;
mod definitions;
mod edit;
pub(crate) mod functions;
pub(crate) mod items;
pub mod literal;
pub(crate) mod lost_braces;
mod mentions;
pub(crate) mod modules;
pub(crate) mod odd_characters;
mod position;
mod signature;
pub(crate) mod stray_text;
mod tree;

pub use brackets::bracket_step;
pub use edit::{Edits, blank, overlay};
pub use functions::{function, functions, is_stub};
pub use items::items;
pub use position::{line_of, offset_of};
pub use signature::{Param, Signature, Type};
pub use tree::{
    Sources, attributes, in_test_code, is_test_code, name_of, outermost, parse, span, start_of, tokens, words,
};

pub(crate) use body::Body;
pub(crate) use conflicts::conflicts;
pub(crate) use definitions::{Definition, DefinitionIndex};
pub(crate) use functions::{is_free_function, is_unfinished, modules_around};
pub(crate) use mentions::{mentions_name, split_into_words};
pub(crate) use modules::{Module, folder_of, module_places, module_places_by_words, modules, resolved};
pub(crate) use position::lines_of;
pub(crate) use tree::has_word;
