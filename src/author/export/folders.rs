//! Where the students' repository keeps what.

use crate::course::FOLDERS;

pub(super) const COURSE: &str = ".kata/course";
pub(super) const GRADER: &str = ".kata/grader";

/// The folders of the repository that hold a kata: the one that students work in, and those of the course's copy.
pub(super) fn folders_of_kata(id: &str) -> impl Iterator<Item = String> {
    FOLDERS.map(|top| format!("{COURSE}/{top}/{id}")).into_iter().chain([id.to_owned()])
}

/// The path of a file inside one of those folders. `None` if it is in none.
pub(super) fn path_in_kata<'a>(path: &'a str, id: &str) -> Option<&'a str> {
    folders_of_kata(id).find_map(|folder| path.strip_prefix(&folder)?.strip_prefix('/'))
}
