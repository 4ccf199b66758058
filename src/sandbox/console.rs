//! The terminal of one case: what is there to type, and the dialogue so far.

/// What one case types, and what the program has printed.
#[derive(Clone, Debug, Default)]
pub struct Console {
    to_type: Vec<String>,
    typed: Vec<TypedLine>,
    printed: Vec<u8>,
    most_kept: usize,
    activity: usize,
    /// The first text that was still in the program's buffer when it waited for input.
    pub unflushed: Option<String>,
}

#[derive(Clone, Debug)]
struct TypedLine {
    /// How many bytes had been printed before it.
    after: usize,
    text: String,
}

impl Console {
    /// A console that types these lines, and keeps the first `most_kept` bytes of output.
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
        self.typed.push(TypedLine { after: self.printed.len(), text: line.clone() });
        Some(line)
    }

    /// A count that grows whenever something is printed or typed.
    pub fn activity(&self) -> usize {
        self.activity
    }

    pub fn typed(&self) -> impl Iterator<Item = &str> {
        self.typed.iter().map(|line| line.text.as_str())
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.printed).into_owned()
    }

    /// Whether the output is UTF-8. Its last character may be cut off.
    pub fn printed_only_utf8(&self) -> bool {
        match str::from_utf8(&self.printed) {
            Ok(_) => true,
            Err(error) => error.error_len().is_none(),
        }
    }

    /// The dialogue so far.
    ///
    /// Typed input appears «like this». A printed `«` is doubled, so printing can't pass for typing.
    pub fn transcript(&self) -> String {
        let printed =
            |range: std::ops::Range<usize>| String::from_utf8_lossy(&self.printed[range]).replace('«', "««");
        let mut transcript = String::new();
        let mut done = 0;
        for TypedLine { after, text } in &self.typed {
            transcript += &format!("{}«{text}»\n", printed(done..*after));
            done = *after;
        }
        transcript + &printed(done..self.printed.len())
    }
}
