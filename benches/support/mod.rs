//! What the benchmarks share: the real binary, and a warm `cargo test` to measure it against.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use tempfile::TempDir;

pub const KATA: &str = env!("CARGO_BIN_EXE_kata");

pub fn seconds(command: &mut Command, exit_codes: &[i32]) -> f64 {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output().expect("the command starts");
    let took = start.elapsed().as_secs_f64();
    let is_expected = output.status.code().is_some_and(|code| exit_codes.contains(&code));
    assert!(
        is_expected,
        "{command:?}: {}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    took
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A work folder that holds a kata's reference, with one example test.
pub struct Solved {
    pub folder: PathBuf,
    file: PathBuf,
    edits: u32,
    _work: TempDir,
}

impl Solved {
    pub fn new(id: &str) -> Solved {
        let work = TempDir::new().expect("a temporary folder");
        seconds(Command::new(KATA).args(["init", "--kata", id]).arg(work.path()), &[0]);
        let (folder, reference) =
            (work.path().join(id), Path::new(env!("CARGO_MANIFEST_DIR")).join("solutions").join(id));
        let examples = fs::read_to_string(folder.join("given.rs")).expect("given.rs");
        for file in
            fs::read_dir(reference).expect("the reference").flatten().filter(|file| file.path().is_file())
        {
            fs::copy(file.path(), folder.join(file.file_name())).expect("a copy");
        }
        let second_test = examples.match_indices("    #[test]").nth(1).map(|(at, _)| at);
        fs::write(
            folder.join("given.rs"),
            second_test.map_or(examples.clone(), |at| format!("{}}}\n", &examples[..at])),
        )
        .expect("given.rs");
        let mut solved = Solved { file: folder.join(format!("{id}.rs")), folder, edits: 0, _work: work };
        solved.cargo_test();
        solved.cargo_test();
        solved
    }

    /// Changes a statement in the file's first function.
    pub fn edit(&mut self) {
        self.edits += 1;
        self.start_function_with("fn ", &format!("let _edit = {};", self.edits));
    }

    /// Gives the function a type error that it has not had before.
    pub fn break_types_in(&mut self, function: &str) {
        self.edits += 1;
        self.start_function_with(
            &format!("fn {function}("),
            &format!("let _edit: u32 = \"{}\";", self.edits),
        );
    }

    /// Puts the statement on the line of the function's opening brace.
    fn start_function_with(&self, header: &str, statement: &str) {
        let text = fs::read_to_string(&self.file).expect("the kata's file");
        let start = text.find(header).expect("a function");
        let body = start + text[start..].find('{').expect("a body") + 1;
        let rest = &text[body + text[body..].find('\n').expect("a line")..];
        fs::write(&self.file, format!("{} {statement}{rest}", &text[..body])).expect("the kata's file");
    }

    /// After an edit.
    pub fn cargo_test(&mut self) -> f64 {
        self.edit();
        seconds(
            Command::new("cargo")
                .args(["test", "--offline"])
                .env_remove("CARGO_TARGET_DIR")
                .current_dir(&self.folder),
            &[0],
        )
    }
}

/// The most memory that the process itself held, by Linux's own mark, and the seconds that it ran.
pub fn peak_megabytes(command: &mut Command) -> (u64, f64) {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().expect("the command starts");
    let mut peak = 0;
    while child.try_wait().expect("its status").is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let mark = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok());
        peak = peak.max(mark.unwrap_or(0));
        std::thread::sleep(std::time::Duration::from_millis(if start.elapsed().as_secs() < 5 {
            2
        } else {
            50
        }));
    }
    assert!(matches!(child.wait().expect("its status").code(), Some(0 | 1)), "{command:?}");
    (peak / 1024, start.elapsed().as_secs_f64())
}
