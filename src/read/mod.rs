//! The **read** stage: finds a kata's files in what was handed in, however they were named and saved.
//!
//! It never changes a submission, and never follows a link or an archive's path out of one.

mod archive;
mod beside_skeleton;
mod beside_tests;
mod candidates;
mod documents;
mod doubt;
mod edited_tests;
mod encoding;
mod handout;
mod included;
mod package;
mod package_tree;
mod refusal;
mod search;
mod single_files;
mod submission;
mod tarball;
mod upload;

pub use search::infer;
pub use submission::{Submission, read};

pub use upload::Upload;

pub(crate) use archive::{Archive, archive_stem};
pub(crate) use doubt::ReadDoubt;
pub(crate) use encoding::decode;
pub(crate) use refusal::{LARGEST_DOCUMENT, LARGEST_SOURCE, ReadError, ReadResult};
pub(crate) use search::is_named_after;
pub(crate) use submission::submission_in;

#[cfg(feature = "instructor")]
pub(crate) use upload::is_litter;
pub(crate) use upload::{Entry, file_digest, is_in_litter};
