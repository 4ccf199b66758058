//! `kata watch`: checks again at each save.
//!
//! It looks at the files ten times a second. That works with every editor and on shared
//! folders, where a file system's events do not come, and a kata has only a few small files.

mod background;
mod saves;
mod screen;
mod session;

pub(super) use session::run;
