//! What an author does with a kata: start it, import it, verify it and hand it out.

pub(crate) mod adopt;
mod cargo_judge;
pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod locked_folder;
pub(crate) mod starter;
pub(crate) mod verify;
