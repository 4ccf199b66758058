//! What a student's editor shows: `kata check --format cargo`, and the real rust-analyzer.

use crate::ordinary_tests::{Exercise, TWICE};
use crate::support::{CACHE, KATA, kata, read, stdout, write};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

#[test]
fn cargos_format_has_the_compilers_messages_and_one_for_each_failing_part() {
    let exercise = Exercise::new(TWICE, &["assert_eq!(twice(3), 6);"]);
    let messages = |body: &str, code| {
        let printed =
            stdout(&mut exercise.run(&TWICE.replace("n * 2", body), &["check", "--format", "cargo"]), code);
        let lines = cargo_metadata::Message::parse_stream(printed.as_bytes()).map(Result::unwrap);
        let described = lines.filter_map(|line| match line {
            cargo_metadata::Message::CompilerMessage(it) => {
                let span = it.message.spans.first()?;
                assert!(Path::new(&span.file_name).is_absolute());
                let marked = &read(&span.file_name)[span.byte_start as usize..span.byte_end as usize];
                Some(format!("{marked} {}", it.message.message.lines().last().unwrap()))
            }
            cargo_metadata::Message::TextLine(line) => panic!("cargo has no such line: {line}"),
            _ => None,
        });
        described.collect::<Vec<String>>()
    };
    assert_eq!(messages("n.pow(3)", 1), ["twice got: 27"]);
    assert_eq!(messages("stpe + n", 1), ["stpe cannot find value `stpe` in this scope"]);
    assert_eq!(messages("let spare = 1; n + n", 0), ["spare unused variable: `spare`"]);
}

struct Editor {
    server: Child,
    inbox: Receiver<Value>,
}

impl Editor {
    /// Starts rust-analyzer with the folder's settings, as VS Code does.
    fn open(folder: &Path) -> Editor {
        let text = read(folder.join(".vscode/settings.json"))
            .replace("${workspaceFolder}", folder.to_str().unwrap());
        let settings: Value = serde_json::from_str(&text).unwrap();
        let mut command: Vec<&str> = settings["rust-analyzer.check.overrideCommand"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_str)
            .collect();
        // A handout has cargo build its own copy of the grader, which `.ci/installations` tries.
        if let Some(end) = command.iter().position(|word| *word == "--") {
            command.splice(..=end, [KATA]);
        }
        let options = json!({"linkedProjects": settings["rust-analyzer.linkedProjects"], "check": {"overrideCommand": command}});

        let mut server = Command::new(std::env::var("RUST_ANALYZER").unwrap_or("rust-analyzer".to_owned()));
        server
            .current_dir(folder)
            .env("KATA_CACHE", CACHE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = server.spawn().unwrap();
        let (sender, inbox) = channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let [Some(Ok(header)), _] = [(&mut output).lines().next(), (&mut output).lines().next()] {
                let mut body = vec![0; header.split(": ").nth(1).unwrap().parse().unwrap()];
                if output.read_exact(&mut body).is_err()
                    || sender.send(serde_json::from_slice(&body).unwrap()).is_err()
                {
                    return;
                }
            }
        });
        let mut editor = Editor { server, inbox };
        let start = json!({"rootUri": format!("file://{}", folder.display()), "capabilities": {}, "initializationOptions": options});
        editor.send(json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": start}));
        editor.inbox.recv_timeout(Duration::from_secs(60)).expect("rust-analyzer answers");
        editor.send(json!({"jsonrpc": "2.0", "method": "initialized", "params": {}}));
        editor
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// Saves the file until the editor shows these words in it. A save is lost while the server loads the project.
    fn save_and_see(&mut self, file: &Path, text: &str, words: &str) {
        write(file, text);
        let uri = format!("file://{}", file.display());
        for _ in 0..20 {
            self.send(json!({"jsonrpc": "2.0", "method": "textDocument/didSave", "params": {"textDocument": {"uri": uri}}}));
            while let Ok(message) = self.inbox.recv_timeout(Duration::from_secs(10)) {
                if message["params"]["uri"] == uri
                    && message["params"]["diagnostics"].to_string().contains(words)
                {
                    return;
                }
            }
        }
        panic!("the editor never shows {words:?} in {}", file.display());
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
#[ignore = "needs rust-analyzer"]
fn rust_analyzer_underlines_the_failure_in_a_work_folder() {
    let (_folder, root) = crate::student::work();
    let file = root.join("lotto/lotto.rs");
    Editor::open(&root).save_and_see(&file, &read(&file), "call: lotto_prize(&[");
}

#[test]
#[ignore = "needs rust-analyzer"]
fn rust_analyzer_underlines_the_failure_in_a_handout_with_a_package() {
    let exercise = Exercise::new(TWICE, &["assert_eq!(twice(3), 6);"]);
    kata(exercise.0.folder.path())
        .args(["export", "student", "--course", ".", "--out", "handout"])
        .assert()
        .success();
    let mut editor = Editor::open(&exercise.0.path("handout"));
    let file = exercise.0.path("handout/twice/src/lib.rs");
    editor.save_and_see(&file, &TWICE.replace("n * 2", "n.pow(3)"), "call: twice(3)");
    editor.save_and_see(&file, &TWICE.replace("n * 2", "\"two\""), "E0308");
}
