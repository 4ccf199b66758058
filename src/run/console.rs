//! The terminal of one case: what is there to type, and the dialogue so far.

#[derive(Clone, Debug, Default)]
pub struct Console {
    to_type: Vec<String>,
    /// Each typed line, with how much had been printed before it.
    typed: Vec<(usize, String)>,
    printed: Vec<u8>,
    most_kept: usize,
    activity: usize,
    /// The first text that was still in the program's buffer when it waited for input.
    pub unflushed: Option<String>,
}

impl Console {
    pub fn new(to_type: &[String], most_kept: usize) -> Console {
        Console { to_type: to_type.to_vec(), most_kept, ..Console::default() }
    }

    pub(super) fn print(&mut self, bytes: &[u8]) {
        self.activity += 1;
        self.printed.extend(bytes.iter().take(self.most_kept - self.printed.len()));
    }

    pub(super) fn type_line(&mut self) -> Option<String> {
        let line = self.to_type.get(self.typed.len())?.clone();
        self.activity += 1;
        self.typed.push((self.printed.len(), line.clone()));
        Some(line)
    }

    /// Grows whenever something is printed or typed.
    pub fn activity(&self) -> usize {
        self.activity
    }

    pub fn typed(&self) -> impl Iterator<Item = &str> {
        self.typed.iter().map(|(_, line)| line.as_str())
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.printed).into_owned()
    }

    pub fn printed_only_utf8(&self) -> bool {
        str::from_utf8(&self.printed).err().is_none_or(|error| error.error_len().is_none())
    }

    /// Typed input appears «like this». A printed `«` is doubled, so printing can't pass for typing.
    pub fn transcript(&self) -> String {
        let printed =
            |range: std::ops::Range<usize>| String::from_utf8_lossy(&self.printed[range]).replace('«', "««");
        let (mut transcript, mut done) = (String::new(), 0);
        for (at, line) in &self.typed {
            transcript += &format!("{}«{line}»\n", printed(done..*at));
            done = *at;
        }
        transcript + &printed(done..self.printed.len())
    }
}
