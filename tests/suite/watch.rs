//! `kata watch`, through a pseudo-terminal.

use crate::student::work;
use crate::support::*;
use portable_pty::{CommandBuilder, PtyPair, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

struct Terminal {
    screen: vt100::Parser,
    output: Receiver<Vec<u8>>,
}

fn watch_in(folder: &Path) -> CommandBuilder {
    let mut command = CommandBuilder::new(KATA);
    command.cwd(folder);
    command.env("KATA_CACHE", CACHE);
    command.arg("watch");
    command
}

impl Terminal {
    fn of(pty: &PtyPair) -> Terminal {
        let mut reader = pty.master.try_clone_reader().unwrap();
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Terminal { screen: vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0), output }
    }

    #[track_caller]
    fn until(&mut self, words: &str) -> String {
        while !self.screen.screen().contents().contains(words) {
            let bytes = self.output.recv_timeout(Duration::from_secs(180));
            self.screen.process(
                &bytes.unwrap_or_else(|_| panic!("no {words:?} in:\n{}", self.screen.screen().contents())),
            );
        }
        self.screen.screen().contents()
    }
}

#[test]
fn one_save_gives_one_check_and_the_terminal_is_restored() {
    let (_folder, root) = work();
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let settings = pty.master.get_termios().unwrap();
    let mut watch = pty.slave.spawn_command(watch_in(&root)).unwrap();
    let mut keys = pty.master.take_writer().unwrap();
    let mut terminal = Terminal::of(&pty);
    assert!(terminal.until("[check 1;").contains("lotto: 0 of 97.5"));
    assert_ne!(pty.master.get_termios().unwrap(), settings);

    keys.write_all(b"t").unwrap();
    let trace = terminal.until("t back to the report");
    assert!(trace.starts_with("Trace of lotto_prize") && trace.contains("ran 0 passes"), "{trace}");
    keys.write_all(b"t").unwrap();
    terminal.until("[check 1;");

    let (file, solved) = (root.join("lotto/lotto.rs"), read(repo("solutions/lotto/lotto.rs")));
    write(&file, &solved);
    assert!(terminal.until("[check 2;").starts_with("lotto: 87.5 of"));

    write(root.join("lotto/lotto.rs.tmp"), solved.replace("in 0..", "in 1.."));
    std::fs::rename(root.join("lotto/lotto.rs.tmp"), &file).unwrap();
    assert!(terminal.until("[check 3;").contains("first number"));

    // This check would take seconds, and the next save cancels it.
    write(&file, solved.replace("    let ", "    std::thread::park(); let "));
    terminal.until("[checking");
    write(&file, solved.replace("(34)", "(35)"));
    assert!(terminal.until("[check 4;").contains("above 34"));

    for (key, words) in [("h", "Hint 1 of 4"), ("l", "not started")] {
        keys.write_all(key.as_bytes()).unwrap();
        terminal.until(words);
        assert!(terminal.until("q quit").contains("[check 4;"));
    }
    keys.write_all(b"n").unwrap();
    terminal.until("0 of 250");
    keys.write_all(b"q").unwrap();
    assert!(watch.wait().unwrap().success());
    assert_eq!(pty.master.get_termios().unwrap(), settings);
}

#[test]
fn a_save_deep_in_a_package_gives_a_check() {
    let folder = tempfile::TempDir::new().unwrap();
    crate::package_handins::add_bank(&folder.path().join("course"));
    kata(folder.path()).args(["init", "--course", "course"]).assert().success();
    let src = folder.path().join("work/bank/src");
    write(src.join("coin.rs"), "mod a { pub mod b { pub mod c; } }\npub use a::b::c::*;\n");
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut watch = pty.slave.spawn_command(watch_in(&src)).unwrap();
    let mut keys = pty.master.take_writer().unwrap();
    let mut terminal = Terminal::of(&pty);
    assert!(terminal.until("[check 1;").contains("bank: 0 of 10"));

    write(src.join("coin/a/b/c.rs"), crate::package_handins::coin());
    terminal.until("bank: 2 of 10");
    keys.write_all(b"q").unwrap();
    assert!(watch.wait().unwrap().success());
}

#[test]
fn a_long_report_scrolls_and_says_that_there_is_more() {
    let (_folder, root) = work();
    let pty = native_pty_system().openpty(PtySize { rows: 12, ..PtySize::default() }).unwrap();
    let mut watch = pty.slave.spawn_command(watch_in(&root)).unwrap();
    let mut keys = pty.master.take_writer().unwrap();
    let mut terminal = Terminal::of(&pty);
    let first = terminal.until("[check 1;");
    assert!(
        first.contains("lotto: 0 of") && first.contains("lines below") && !first.contains("replay"),
        "{first}"
    );
    keys.write_all(b"   ").unwrap();
    assert!(terminal.until("lines above").contains("replay"));
    keys.write_all(b"q").unwrap();
    assert!(watch.wait().unwrap().success());
}

#[test]
fn a_failure_is_shown_while_another_part_still_hangs() {
    let (_folder, root) = work();
    let solved = read(repo("solutions/lotto/lotto.rs"));
    let code =
        solved.replace("matches = 0", "matches = 1").replace("let balls", "std::thread::park(); let balls");
    write(root.join("lotto/lotto.rs"), code);
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut watch = pty.slave.spawn_command(watch_in(&root)).unwrap();
    let mut keys = pty.master.take_writer().unwrap();
    let mut terminal = Terminal::of(&pty);
    terminal.until("lotto_prize fails. Other parts are still being checked.");
    keys.write_all(b"q").unwrap();
    assert!(watch.wait().unwrap().success());
}
