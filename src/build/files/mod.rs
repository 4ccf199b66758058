//! Builds a kata of single files: the code as it was written, with the glue that lets the grader call it.

mod glue;
pub(crate) mod own_methods;
pub(crate) mod probe_source;

pub(crate) use glue::MISSING;
