//! Submissions made from a reference, and the binary that grades them.

use assert_cmd::Command;
use kata::build::Builder;
use kata::internals::Cache;
use kata::result::{Grade, PartStatus};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const KATA: &str = env!("CARGO_BIN_EXE_kata");
pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");

/// For tests that call the library. It uses the same cache as the binary does in the others.
pub fn builder() -> Builder {
    kata::internals::builder_in(Cache::at(CACHE.as_ref()).unwrap()).unwrap()
}

pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|why| panic!("{}: {why}", path.as_ref().display()))
}

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

pub fn replace_in(path: impl AsRef<Path>, old: &str, new: &str) {
    let text = read(&path);
    assert!(text.contains(old), "no {old:?} in {}", path.as_ref().display());
    write(path, text.replacen(old, new, 1));
}

pub fn std_kata(folder: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(KATA);
    command.current_dir(folder).env("KATA_CACHE", CACHE);
    for name in ["CARGO_PKG_NAME", "CLICOLOR_FORCE", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "CI"] {
        command.env_remove(name);
    }
    command.env("KATA_NO_SANDBOX", if cfg!(target_os = "linux") { "" } else { "1" });
    command
}

pub fn kata(folder: &Path) -> Command {
    Command::from_std(std_kata(folder))
}

pub fn stdout(command: &mut Command, code: i32) -> String {
    String::from_utf8(command.assert().code(code).get_output().stdout.clone()).unwrap()
}

/// Also holds the exit code against the grade.
pub fn graded(command: &mut Command) -> Grade {
    let output = command.args(["--format", "json"]).output().unwrap();
    let grade: Grade = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    assert_eq!(output.status.code(), Some(i32::from(!grade.is_complete())));
    grade
}

pub fn lost(grade: &Grade) -> Vec<&str> {
    grade.parts.iter().filter(|part| part.status == PartStatus::Fail).map(|part| part.id.as_str()).collect()
}

pub fn in_full(grade: &Grade) -> String {
    kata::internals::plain(grade, &kata::internals::View::full())
}

/// What a part's failing checks say.
pub fn said(grade: &Grade, part: &str) -> String {
    grade.part(part).unwrap().failed().map(|check| format!("{}\n", check.message)).collect()
}

#[track_caller]
pub fn assert_loses(grade: &Grade, part: &str, words: &str) {
    assert_eq!(lost(grade), [part], "{}", in_full(grade));
    assert!(said(grade, part).contains(words), "no {words:?} in: {}", said(grade, part));
}

#[track_caller]
pub fn assert_full(grade: &Grade) {
    assert!(lost(grade).is_empty() && grade.deductions.is_empty(), "{}", in_full(grade));
}

pub fn zipped<'a>(files: impl IntoIterator<Item = (impl ToString, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn names_in_zip(path: &Path) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
    (0..zip.len())
        .map(|at| String::from_utf8(zip.by_index(at).unwrap().name_raw().to_vec()).unwrap())
        .collect()
}

pub fn copy_sources(from: &str, to: &Path) {
    let mut sources: Vec<_> = fs::read_dir(repo(from)).unwrap().map(Result::unwrap).collect();
    sources.retain(|file| file.path().extension().is_some_and(|it| it == "rs"));
    assert!(!sources.is_empty(), "{from} has no Rust file");
    for file in sources {
        write(to.join(file.file_name()), read(file.path()));
    }
}

/// A kata's reference, in a folder of its own, to be changed.
pub struct Handin {
    pub id: &'static str,
    pub folder: TempDir,
}

impl Handin {
    pub fn of(id: &'static str) -> Handin {
        let folder = TempDir::new().unwrap();
        copy_sources(&format!("solutions/{id}"), folder.path());
        Handin { id, folder }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn main_file(&self) -> PathBuf {
        self.path(&format!("{}.rs", self.id))
    }

    pub fn replacing(self, old: &str, new: &str) -> Handin {
        replace_in(self.main_file(), old, new);
        self
    }

    pub fn appending(self, text: &str) -> Handin {
        write(self.main_file(), read(self.main_file()) + text);
        self
    }

    /// Each item of the patch takes the place of its namesake.
    pub fn patched(self, file: &str, patch: &str) -> Handin {
        write(self.path(file), kata::internals::overlay(&read(self.path(file)), patch));
        self
    }

    pub fn check(&self) -> Command {
        let mut command = kata(self.folder.path());
        command.args(["check", "--kata", self.id]);
        command
    }

    pub fn grade(&self) -> Grade {
        graded(&mut self.check())
    }

    /// For code that never ends.
    pub fn grade_with_short_limits(&self) -> Grade {
        let course = course_with(self.id);
        let manifest = course.path().join(format!("checks/{}/kata.toml", self.id));
        write(&manifest, read(&manifest) + "\n[limits]\ncall_milliseconds = 250\ncompile_seconds = 1\n");
        graded(self.check().arg("--course").arg(course.path()))
    }
}

/// Racquetball, with this as the body of `game_over`, which every other part but two leads to.
pub fn game_over(body: &str) -> Handin {
    Handin::of("racquetball").replacing(RIGHT_GAME_OVER, body)
}

pub const RIGHT_GAME_OVER: &str = "score_a >= 15 || score_b >= 15";

/// A folder with `class/` in it, to be graded into `out/`.
pub struct Class {
    pub folder: TempDir,
}

impl Class {
    /// Racquetball files, each with its body of `game_over`.
    pub fn of(students: &[(&str, &str)]) -> Class {
        let class = Class { folder: TempDir::new().unwrap() };
        for (id, body) in students {
            write(class.path(&format!("class/{id}/racquetball.rs")), racquetball(body));
        }
        class
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn grading(&self, args: &[&str]) -> std::process::Command {
        let mut command = std_kata(self.folder.path());
        command.arg("grade").args(args).args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        command
    }

    pub fn grade(&self, id: &str, parts: &str) -> Command {
        let download = if self.path("class").exists() { "class" } else { "class.zip" };
        Command::from_std(self.grading(&[download, "--kata", id, "--only", parts, "--out", "out"]))
    }

    /// The named columns of a CSV file of the output, a line for each row.
    pub fn table(&self, file: &str, columns: &[&str]) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path("out").join(file)).unwrap();
        let header = reader.headers().unwrap().clone();
        let at: Vec<usize> =
            columns.iter().map(|name| header.iter().position(|cell| cell == *name).unwrap()).collect();
        reader
            .records()
            .map(Result::unwrap)
            .map(|row| kata::internals::joined(at.iter().map(|at| &row[*at]), "|"))
            .collect()
    }
}

pub fn racquetball(game_over: &str) -> String {
    read(repo("solutions/racquetball/racquetball.rs")).replace(RIGHT_GAME_OVER, game_over)
}

pub fn files_in(folder: &Path) -> kata::internals::Files {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|file| file.path().is_file());
    files
        .map(|file| {
            (
                kata::internals::slashed(file.path().strip_prefix(folder).unwrap()),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

/// A copy of one shipped kata, as an instructor's own course.
pub fn course_with(id: &str) -> TempDir {
    let course = TempDir::new().unwrap();
    kata::internals::write_all(
        course.path(),
        kata::internals::files_of(&kata::course::Course::shipped().kata(id).unwrap()),
    )
    .unwrap();
    course
}

/// A course with one small kata, `tiny`.
pub struct Tiny {
    folder: TempDir,
}

impl Tiny {
    /// It has one part, with one check. An example is its arguments and its answer.
    pub fn new(reference: &str, part: &str, examples: &[(&str, &str)]) -> Tiny {
        let course = Tiny { folder: TempDir::new().unwrap() };
        let mut stubs = kata::internals::Edits::default();
        for function in kata::internals::functions(&kata::internals::parse(reference)) {
            let body = function.body().unwrap().to_string();
            let start = reference.find(&body).unwrap();
            stubs.replace(start..start + body.len(), "{ todo!() }");
        }
        write(course.path("solutions/tiny/tiny.rs"), reference);
        write(course.path("skeleton/tiny/tiny.rs"), stubs.apply(reference));
        let head =
            format!("format = 1\ntitle = 'Tiny'\nfiles = ['tiny.rs']\n[[part]]\nid = '{part}'\npoints = 1\n");
        write(course.path("checks/tiny/kata.toml"), head + &Tiny::check("examples", examples));
        course
    }

    pub fn check(id: &str, examples: &[(&str, &str)]) -> String {
        let examples =
            examples.iter().map(|(args, answer)| format!("{{ args = '{args}', returns = '{answer}' }}"));
        let examples = kata::internals::joined(examples, ", ");
        format!("[[part.check]]\nid = '{id}'\ntitle = 'works'\nkind = 'examples'\nexamples = [{examples}]\n")
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn add_to_manifest(&self, text: &str) {
        let path = self.path("checks/tiny/kata.toml");
        write(&path, read(&path) + text);
    }

    pub fn run(&self, args: &[&str]) -> Command {
        let mut command = kata(self.folder.path());
        command.args(args).args(["--course", "."]);
        command
    }

    pub fn grade(&self, code: &str) -> Grade {
        write(self.path("handed-in/tiny.rs"), code);
        graded(&mut self.run(&["check", "handed-in", "--kata", "tiny"]))
    }
}

/// Runs git as a made-up student, at 10:00 UTC on a day of March 2026.
pub fn git(folder: &Path, words: &str, day: u32) {
    let mut git = std::process::Command::new("git");
    git.current_dir(folder)
        .args(words.split(' '))
        .env("GIT_CONFIG_GLOBAL", "")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        git.env(format!("GIT_{role}_NAME"), "Student").env(format!("GIT_{role}_EMAIL"), "author@example.org");
        git.env(format!("GIT_{role}_DATE"), format!("2026-03-{day:02}T10:00:00Z"));
    }
    let output = git.output().unwrap();
    assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Adds a commit of one file to a repository, which is made if it is not there.
pub fn commit(folder: &Path, file: &str, bytes: impl AsRef<[u8]>, day: u32) {
    write(folder.join(file), bytes);
    if !folder.join(".git").exists() {
        git(folder, "init --initial-branch=main --template=", day);
    }
    git(folder, "add --all", day);
    git(folder, "commit --message=work", day);
}

/// A class that hands in `tiny.rs`, with two functions of one point each.
pub struct Pairs(pub Class);

impl Pairs {
    pub fn new() -> Pairs {
        let class = Class::of(&[]);
        let part = |name: &str| {
            format!(
                "[[part]]\nid = '{name}'\npoints = 1\n{}",
                Tiny::check("works", &[("2", "4"), ("3", "6")])
            )
        };
        write(
            class.path("checks/tiny/kata.toml"),
            format!("format = 1\ntitle = 'Tiny'\nfiles = ['tiny.rs']\n{}{}", part("a"), part("b")),
        );
        write(class.path("solutions/tiny/tiny.rs"), Pairs::work(2));
        write(class.path("skeleton/tiny/tiny.rs"), Pairs::work(0));
        Pairs(class)
    }

    /// Work that earns so many points.
    pub fn work(points: usize) -> String {
        let body = |at: usize| if at < points { "n * 2" } else { "todo!()" };
        format!("fn a(n: i32) -> i32 {{\n    {}\n}}\nfn b(n: i32) -> i32 {{\n    {}\n}}\n", body(0), body(1))
    }

    /// Each row's id, score and status.
    pub fn rows(&self, options: &[&str]) -> Vec<String> {
        let output = self.0.grade("tiny", "a,b").args(options).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
        self.0.table("grades.csv", &["student", "score", "status"])
    }

    /// Each student's id and total, where missing work counts as 0.
    pub fn term(&self) -> Vec<String> {
        kata(self.0.folder.path())
            .args(["gradebook", "out", "--missing-as-zero", "--out", "term.csv"])
            .assert()
            .success();
        self.0.table("../term.csv", &["student", "total"])
    }
}
