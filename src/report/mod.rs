//! The **report** stage: words a [`Grade`](crate::result::Grade) for a terminal or for another program.

mod chart;
pub mod classroom50;
mod dialogue;
mod failure;
pub mod github;
pub mod gradescope;
pub mod junit;
pub(crate) mod page;
mod parts;
mod remarks;
mod serialize;
pub mod terminal;
pub(crate) mod tips;

pub use serialize::json;
pub(crate) use serialize::{render, result_json};
