//! The options of a run of `kata grade`, as `class.json` keeps them. With its kata, they are enough to repeat the run.

use crate::files::slashed;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(crate) const AT_DEADLINE: &str = "--at-deadline";
pub(crate) const REVEAL: &str = "--reveal";
pub(crate) const SPLIT_MARKS: &str = "--split-marks";
/// The flags that name a file or a folder without which the run can't be repeated.
const INPUTS: [&str; 4] = ["--course", "--roster", "--worksheet", "--earlier"];

/// The options of one run. Paths are absolute, so that they mean the same from any folder.
#[derive(Serialize, Deserialize)]
pub(crate) struct RunOptions {
    download: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_downloads: Vec<String>,
    /// The flags that were given, with their values as the command line takes them. A switch has no values.
    flags: BTreeMap<String, Vec<String>>,
}

impl RunOptions {
    pub(crate) fn new(downloads: &[PathBuf]) -> RunOptions {
        let mut paths = downloads.iter().map(|path| full(path));
        let download = paths.next().unwrap_or_default();
        RunOptions { download, more_downloads: paths.collect(), flags: BTreeMap::new() }
    }

    /// Gives the flag these values. With none, it stays as it is.
    pub(crate) fn set(&mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) {
        let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
        if !values.is_empty() {
            self.flags.insert(flag.to_owned(), values);
        }
    }

    pub(crate) fn set_paths(&mut self, flag: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.set(flag, paths.into_iter().map(|path| full(path.as_ref())));
    }

    pub(crate) fn switch(&mut self, flag: &str, is_on: bool) {
        if is_on {
            self.flags.insert(flag.to_owned(), Vec::new());
        } else {
            self.flags.remove(flag);
        }
    }

    pub(crate) fn has(&self, flag: &str) -> bool {
        self.flags.contains_key(flag)
    }

    pub(crate) fn values(&self, flag: &str) -> &[String] {
        self.flags.get(flag).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn downloads(&self) -> Vec<&str> {
        [&self.download].into_iter().chain(&self.more_downloads).map(String::as_str).collect()
    }

    /// Takes out the files of `--marks`, which the first format kept among the options.
    pub(super) fn take_marks_files(&mut self) -> Vec<String> {
        self.flags.remove("--marks").unwrap_or_default()
    }

    /// Each file and folder that the run needs.
    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let inputs = self.flags.iter_mut().filter(|(flag, _)| INPUTS.contains(&flag.as_str()));
        let downloads = [&mut self.download].into_iter().chain(&mut self.more_downloads);
        downloads.chain(inputs.flat_map(|(_, paths)| paths))
    }

    /// The first file or folder that the run needs, and that is gone.
    pub(crate) fn missing_input(&self) -> Option<&str> {
        let mut paths = self.downloads();
        paths.extend(INPUTS.iter().flat_map(|flag| self.values(flag)).map(String::as_str));
        paths.into_iter().find(|path| !Path::new(path).exists())
    }

    /// The options as arguments of `kata grade`. A value is joined to its flag, since it may start with `-`.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let mut arguments: Vec<String> = self.downloads().into_iter().map(str::to_owned).collect();
        for (flag, values) in &self.flags {
            if values.is_empty() {
                arguments.push(flag.clone());
            }
            arguments.extend(values.iter().map(|value| format!("{flag}={value}")));
        }
        arguments
    }

    /// A line for each option that is not as it was in `last`.
    pub(crate) fn differences_from(&self, last: &RunOptions) -> Vec<String> {
        let mut lines = Vec::new();
        if self.downloads() != last.downloads() {
            let (old, new) = (last.downloads().join(", "), self.downloads().join(", "));
            lines.push(format!("the download was {old}, and is now {new}"));
        }
        let shown = |values: Option<&Vec<String>>| match values {
            Some(values) if values.is_empty() => "given".to_owned(),
            Some(values) => values.join(", "),
            None => "not given".to_owned(),
        };
        let flags: BTreeSet<&String> = self.flags.keys().chain(last.flags.keys()).collect();
        for flag in flags {
            let (old, new) = (last.flags.get(flag), self.flags.get(flag));
            if old != new {
                lines.push(format!("{flag} was {}, and is now {}", shown(old), shown(new)));
            }
        }
        lines
    }
}

/// The way to each stored path from the results folder, by its full path.
///
/// The way comes first: it is right when the term's whole folder has moved. The full path is right when the results
/// have moved alone.
pub(super) type Ways = BTreeMap<String, String>;

pub(super) fn full(path: &Path) -> String {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()).display().to_string()
}

/// `None` if the two are on different drives.
pub(super) fn way(folder: &Path, full_path: &str) -> Option<String> {
    let folder = dunce::canonicalize(folder).ok()?;
    folder.ancestors().enumerate().find_map(|(steps_up, common)| {
        let rest = Path::new(full_path).strip_prefix(common).ok()?;
        Some("../".repeat(steps_up) + &slashed(rest))
    })
}

/// Where each file is now, by the full path that it had. One that is not listed has not moved.
pub(super) fn new_places(folder: &Path, ways: &Ways) -> BTreeMap<String, String> {
    let mut found = ways.clone();
    found.retain(|_, way| folder.join(way).exists());
    // A way that only goes up, to a course that has the results in it, leads somewhere wherever the results are.
    let only_goes_up = |way: &String| way.ends_with("../");
    if found.values().all(only_goes_up) {
        found.retain(|old_place, _| !Path::new(old_place).exists());
    }
    found.into_iter().map(|(old_place, way)| (old_place, full(&folder.join(way)))).collect()
}
