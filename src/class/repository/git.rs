//! Runs git's plumbing on a student's repository. Its settings are the student's, so git runs in the sandbox, where it
//! can read only that repository, write nothing and start nothing.

use crate::class::download::handin::Handin;
use crate::class::download::items::{Content, Item, PackedFolder};
use crate::error::{AtPath, Error, Result};
use crate::read::{Entry, ReadError, is_litter};
use crate::sandbox::platform::{self, Confinement, MayStart, Role};
use crate::sandbox::{Budget, Cancel, Watched};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tempfile::TempDir;

const MOST_SECONDS: u64 = 20;
const MOST_MEMORY: u64 = 1 << 30;
const LONGEST_LISTING: u64 = 64 << 20;
/// The most that is unpacked of a `.git` in an archive.
const LARGEST_PACKED: u64 = 1 << 30;
/// How many folders or archives may wrap a repository.
const DEEPEST: usize = 2;
/// Where there is no sandbox too, these keep git from fetching, and from using the grader's own settings.
const SETTINGS: [(&str, &str); 6] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_ATTR_NOSYSTEM", "1"),
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", ""),
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_LITERAL_PATHSPECS", "1"),
];

/// A value, or why git did not give it.
pub(super) type GitResult<T> = std::result::Result<T, String>;

/// The machine's git, which is looked for when the first repository is found.
#[derive(Default)]
pub(super) struct Git(OnceLock<Option<Installed>>);

#[derive(Clone)]
struct Installed {
    program: PathBuf,
    libraries: Vec<PathBuf>,
}

impl Git {
    fn installed(&self) -> Result<Installed> {
        let find = || {
            let program = crate::files::on_path("git")?;
            Some(Installed { libraries: platform::shared_libraries(&program), program })
        };
        let missing =
            || Error::Fault("the hand-ins are git repositories, and git is not found; install it".to_owned());
        self.0.get_or_init(find).clone().ok_or_else(missing)
    }
}

#[derive(Clone)]
pub(super) struct Repository {
    git: Installed,
    /// Its `.git`.
    folder: PathBuf,
    /// Holds that folder, if it came in an archive.
    _unpacked: Option<Arc<TempDir>>,
}

/// The files of one commit.
pub(super) struct Tree {
    files: Vec<Entry>,
    /// The id of each file's contents, by its path.
    pub ids: std::collections::BTreeMap<String, String>,
    /// The paths of the repositories inside it, whose files it does not have.
    pub nested: Vec<String>,
}

impl Tree {
    pub fn items(&self) -> Vec<Item> {
        vec![Item {
            name: String::new(),
            content: Content::PackedFolder(PackedFolder::with(self.files.clone())),
        }]
    }
}

/// The `.git` at the top of the item, or of the one thing in it.
fn git_folder_in(item: &Item, depth: usize) -> Option<Item> {
    let mut inside = item.children(None).ok()?;
    if let Some(found) = inside.iter().find(|it| it.name == ".git" && it.is_folder()) {
        let names: Vec<String> = found.files().into_iter().map(|it| it.name).collect();
        return ["HEAD", "objects"]
            .iter()
            .all(|name| names.iter().any(|it| it == name))
            .then(|| found.clone());
    }
    inside.retain(|it| !is_litter(&it.name));
    match &inside[..] {
        [only] if depth < DEEPEST => git_folder_in(only, depth + 1),
        _ => None,
    }
}

/// Git needs neither the hooks nor the index, and a path of an archive is used only if it is as git makes them.
fn unpacked(files: &[Entry]) -> Result<TempDir> {
    let folder = TempDir::new().writing(&std::env::temp_dir())?;
    for name in ["objects", "refs"] {
        std::fs::create_dir(folder.path().join(name)).writing(folder.path())?;
    }
    let mut allowance = LARGEST_PACKED;
    for entry in files {
        let top = entry.path.split('/').next().unwrap_or_default();
        let is_needed =
            ["HEAD", "config", "shallow", "packed-refs", "refs", "reftable", "objects"].contains(&top);
        if !is_needed || entry.path.contains(':') {
            continue;
        }
        // Git itself then says what it lacks.
        let Ok(bytes) = entry.bytes(allowance) else { break };
        allowance -= bytes.len() as u64;
        let path = folder.path().join(&entry.path);
        if path.parent().is_none_or(|parent| std::fs::create_dir_all(parent).is_ok()) {
            let _ = std::fs::write(&path, bytes);
        }
    }
    Ok(folder)
}

impl Repository {
    /// `None` if the hand-in is no repository.
    pub fn of(git: &Git, handin: &Handin) -> Result<Option<Repository>> {
        let found =
            handin.items.iter().filter(|_| handin.may_be_repository).find_map(|it| git_folder_in(it, 0));
        let (folder, _unpacked) = match found.map(|item| item.content) {
            Some(Content::Folder(folder)) => (folder, None),
            Some(Content::PackedFolder(packed)) => {
                let copy = unpacked(&packed.files)?;
                (copy.path().to_owned(), Some(Arc::new(copy)))
            }
            _ => return Ok(None),
        };
        Ok(Some(Repository { git: git.installed()?, folder, _unpacked }))
    }

    /// Whether it was cloned without its older commits.
    pub fn is_shallow(&self) -> bool {
        self.folder.join("shallow").exists()
    }

    pub fn text(&self, arguments: &[&str]) -> GitResult<String> {
        let bytes = self.output(arguments, LONGEST_LISTING)?;
        if bytes.len() as u64 == LONGEST_LISTING {
            return Err("it is too large".to_owned());
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Each file is fetched only when it is read.
    pub fn tree(&self, commit: &str) -> GitResult<Tree> {
        let mut tree = Tree { files: Vec::new(), ids: Default::default(), nested: Vec::new() };
        let shared = Arc::new(self.clone());
        for line in self.text(&["ls-tree", "-r", "-z", "--full-tree", commit])?.split('\0') {
            let Some((facts, path)) = line.split_once('\t') else { continue };
            match facts.split(' ').collect::<Vec<&str>>()[..] {
                [_, "commit", _] => tree.nested.push(path.to_owned()),
                ["100644" | "100755", "blob", id] => {
                    tree.ids.insert(path.to_owned(), id.to_owned());
                    tree.files.push(lazy_file(shared.clone(), path, id.to_owned()));
                }
                _ => {}
            }
        }
        Ok(tree)
    }

    /// What git prints, up to `most` bytes.
    fn output(&self, arguments: &[&str], most: u64) -> GitResult<Vec<u8>> {
        let mut command = Command::new(&self.git.program);
        command.current_dir(&self.folder).args(["--git-dir=.", "--bare"]).args(arguments);
        command
            .env_clear()
            .envs(SETTINGS)
            .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        let confinement = Confinement {
            role: Role::Program,
            readable: [vec![self.git.program.clone(), self.folder.clone()], self.git.libraries.clone()]
                .concat(),
            // Git does not start without it.
            writable: Some(Path::new("/dev/null").to_owned()),
            may_start: MayStart::Nothing,
            memory_bytes: MOST_MEMORY,
            cpu_seconds: MOST_SECONDS + 5,
            user: None,
        };
        let time = Duration::from_secs(MOST_SECONDS);
        let budget = Budget { step: time, total: time, blocked: time, memory_bytes: MOST_MEMORY };
        let failed = |why: std::io::Error| format!("git can't run: {why}");
        let (git, pipes) =
            Watched::spawn(command, &confinement, None, budget, &Cancel::default()).map_err(failed)?;
        drop(pipes.input);
        let mut bytes = Vec::new();
        git.waiting(|| pipes.output.take(most).read_to_end(&mut bytes)).map_err(failed)?;
        if bytes.len() as u64 == most || git.finish().map_err(failed)?.is_ok_and(|status| status.success()) {
            return Ok(bytes);
        }
        let mut errors = String::new();
        let _ = pipes.errors.take(1000).read_to_string(&mut errors);
        Err(format!("git says: {}", errors.lines().next().unwrap_or("nothing")))
    }
}

fn lazy_file(repository: Arc<Repository>, path: &str, id: String) -> Entry {
    let name = path.to_owned();
    Entry::made(path.to_owned(), move |most| {
        let bytes = repository.output(&["cat-file", "blob", &id], most);
        bytes.map_err(|why| ReadError::Refused(format!("{name} can't be read from the history ({why})")))
    })
}
