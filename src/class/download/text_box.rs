//! Finds code that a student has pasted into a platform's text box. The platform saves that as a web page.

use super::handin::Handin;
use super::items::{Content, Item};
use crate::class::people::concern::Doubt;
use crate::read::Entry;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

/// The name of the file that the pasted code becomes.
const PASTED: &str = "text-box.rs.txt";
/// The elements that start a new line.
const BLOCKS: [&str; 6] = ["p", "br", "div", "pre", "li", "tr"];

/// Whether a function is written out in the text, and not just named.
pub(super) fn has_code(text: &str) -> bool {
    let words: Vec<&str> = crate::syntax::split_into_words(text).collect();
    words.contains(&"fn") && text.contains('(') && text.contains('{')
}

/// A file with the text, which may be a web page, if that has code.
pub(super) fn with_code(text: &str) -> Option<Item> {
    let is_page = BLOCKS.iter().any(|name| text.contains(&format!("</{name}>"))) || text.contains("<br");
    let plain = is_page.then(|| text_of_page(text)).flatten();
    let text = plain.unwrap_or_else(|| text.to_owned()).replace('\u{a0}', " ");
    if !has_code(&text) {
        return None;
    }
    let entry = Entry::made(PASTED.to_owned(), move |_| Ok(text.clone().into_bytes()));
    Some(Item { name: PASTED.to_owned(), content: Content::File(entry) })
}

/// What a browser shows of the page's body. `None` if its tags can't be told from its text.
fn text_of_page(page: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(page.find("<body").map_or(page, |start| &page[start..]));
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    let mut text = String::new();
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) if BLOCKS.contains(&tag.name().as_ref()) => text.push('\n'),
            Event::Text(piece) => text += &piece,
            Event::GeneralRef(name) => match name.resolve_char_ref().ok()? {
                Some(character) => text.push(character),
                None if &*name == "nbsp" => text.push(' '),
                None => text += resolve_predefined_entity(&name).unwrap_or("?"),
            },
            Event::Eof => return Some(text),
            _ => {}
        }
    }
}

/// Adds the code in the hand-in's text box as a file, which competes with the others as any file does.
pub(super) fn take_code(handin: &mut Handin) {
    let files = handin.items.iter().flat_map(Item::files);
    let mut pages = files.filter(|item| item.has_extension(&[".html", ".htm"]));
    let pasted = pages.find_map(|page| with_code(&page.text()?));
    handin.items.extend(pasted);
    if handin.items.iter().any(|item| item.name == PASTED) {
        handin.person.doubt(Doubt::PastedCode);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_the_code_as_it_was_typed() {
        let page = "<html><head><title>Lab</title></head><body><p>// a &amp;&amp; b</p><p>fn f(v: Vec&lt;u8&gt;) {<br>\
                    &nbsp;<span class=x>g</span>(&#39;a&#39;, &quot;b&quot;)<br/>}</p></body></html>";
        assert_eq!(text_of_page(page).unwrap(), "\n// a && b\nfn f(v: Vec<u8>) {\n g('a', \"b\")\n}");
        assert!(with_code("<p>My fn is attached (I hope).</p>").is_none());
    }
}
