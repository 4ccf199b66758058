#[derive(Debug, PartialEq)]
enum Medal {
    Gold,
    Plain(u32),
}

#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    medal: Medal,
}

fn parse_entry(line: &str) -> Option<Entry> {
    todo!()
}

fn main() {
    todo!()
}
