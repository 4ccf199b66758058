//! Who is in the class, by the hand-ins, the roster and Moodle's worksheet, and when their work is due.

pub(crate) mod canvas_gradebook;
pub(crate) mod concern;
pub(crate) mod late;
pub(crate) mod person;
pub(crate) mod roster;
pub(crate) mod worksheet;
mod worksheet_status;
