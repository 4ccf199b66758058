//! The options of a run of `kata grade`, as `class.json` keeps them. With its kata, they are enough to repeat the run.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The options of one run. Paths are absolute, so that they mean the same from any folder.
#[derive(Serialize, Deserialize)]
pub(crate) struct RunOptions {
    download: String,
    /// The values of each flag that has any, spelled as the command line takes them.
    flags: BTreeMap<String, Vec<String>>,
}

fn absolute(path: &Path) -> String {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()).display().to_string()
}

impl RunOptions {
    pub(crate) fn new(download: &Path) -> RunOptions {
        RunOptions { download: absolute(download), flags: BTreeMap::new() }
    }

    pub(crate) fn set(&mut self, flag: &str, values: impl IntoIterator<Item = impl ToString>) {
        let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
        if !values.is_empty() {
            self.flags.insert(flag.to_owned(), values);
        }
    }

    pub(crate) fn set_paths(&mut self, flag: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.set(flag, paths.into_iter().map(|path| absolute(path.as_ref())));
    }

    /// A line for each option that is not as it was in `last`.
    pub(crate) fn differences_from(&self, last: &RunOptions) -> Vec<String> {
        let mut lines = Vec::new();
        if self.download != last.download {
            lines.push(format!("the download was {}, and is now {}", last.download, self.download));
        }
        let shown = |values: Option<&Vec<String>>| match values {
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
