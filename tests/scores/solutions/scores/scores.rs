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
    let (name, points) = line.split_once(':')?;
    let medal = match points.trim().parse().ok()? {
        100.. => Medal::Gold,
        points => Medal::Plain(points),
    };
    Some(Entry { name: name.trim().to_string(), medal })
}

fn main() {
    println!("Entry?");
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{:?}", parse_entry(&line).map(|entry| entry.name));
}
