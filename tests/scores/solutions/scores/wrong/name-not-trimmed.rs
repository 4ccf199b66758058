//! part = "parse_entry"
//! mistake = "Your code keeps the spaces around the name."
//! hint = "What exactly is before the colon?"

fn parse_entry(line: &str) -> Option<Entry> {
    let (name, points) = line.split_once(':')?;
    let points = points.trim().parse().ok()?;
    let medal = if points >= 100 { Medal::Gold } else { Medal::Plain(points) };
    Some(Entry { name: name.to_string(), medal })
}
