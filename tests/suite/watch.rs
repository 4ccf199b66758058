//! `kata watch`, through a pseudo-terminal.

use crate::student::work;
use crate::support::*;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

struct Terminal {
    screen: vt100::Parser,
    output: Receiver<Vec<u8>>,
}

impl Terminal {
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
    let mut command = CommandBuilder::new(KATA);
    command.cwd(&root);
    command.env("KATA_CACHE", CACHE);
    command.arg("watch");
    let mut watch = pty.slave.spawn_command(command).unwrap();
    let (mut reader, mut keys, (sender, output)) =
        (pty.master.try_clone_reader().unwrap(), pty.master.take_writer().unwrap(), channel());
    std::thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            let _ = sender.send(buffer[..length].to_vec());
        }
    });
    let mut terminal =
        Terminal { screen: vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0), output };
    assert!(terminal.until("[check 1;").starts_with("lotto: 0 of 97.5"));
    assert_ne!(pty.master.get_termios().unwrap(), settings);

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

    for (key, words) in [("h", "Hint 1 of 3"), ("l", "not started")] {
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
