//! The results folder: its lock, its `class.json`, and the one step in which it changes. Start at `folder`.

pub(crate) mod differences;
pub(crate) mod first_format;
pub(crate) mod folder;
pub(crate) mod lock;
pub(crate) mod own_files;
pub(crate) mod run_options;
pub(crate) mod summary;
