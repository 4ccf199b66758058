//! Joins the results folders of a term into one table. It prints nothing, and grades nothing.
//!
//! `results` reads a folder, `identity` finds each student in all of them, `table` works out the cells,
//! `total` adds them up, and `csv` writes them.

pub(crate) mod csv;
mod identity;
pub(crate) mod results;
mod sheets;
pub(crate) mod table;
mod total;
