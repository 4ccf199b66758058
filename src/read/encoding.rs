//! Text as editors and spreadsheets save it, turned into UTF-8 with plain line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

/// A Western European domain. It makes the detector prefer Windows-1252 when a few accents are all that it has.
const DOMAIN_HINT: &[u8] = b"fi";

/// A file's text.
#[derive(Clone)]
pub struct Decoded {
    pub text: String,
    /// What was unusual, to follow "was saved".
    pub saved_as: Option<String>,
    /// The encoding that was taken, unless that is UTF-8.
    pub other_encoding: Option<&'static str>,
}

/// Turns a file's bytes into text.
pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // `decode` lets a byte order mark overrule the guess, which is how UTF-16 is read.
    let (text, encoding, _) = detector.guess(Some(DOMAIN_HINT), Utf8Detection::Allow).decode(bytes);

    let mut unusual = Vec::new();
    let other_encoding = (encoding != UTF_8).then(|| encoding.name());
    if let Some(name) = other_encoding {
        unusual.push(format!("in {name}"));
    } else if bytes.starts_with(b"\xef\xbb\xbf") {
        unusual.push("with a byte order mark".to_owned());
    }
    if text.contains("\r\n") {
        unusual.push("with CRLF line ends".to_owned());
    } else if text.contains('\r') {
        unusual.push("with CR line ends".to_owned());
    }
    let saved_as = if unusual.is_empty() { None } else { Some(unusual.join(" ")) };
    Decoded { text: with_plain_line_ends(&text), saved_as, other_encoding }
}

/// The text with `\n` for each line end, and without the marks that some editors put at a file's start and end.
fn with_plain_line_ends(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use encoding_rs::WINDOWS_1252;

    #[test]
    fn each_way_of_saving_gives_the_same_text() {
        let text = "// Tehtävä: käyttäjän valinta\nfn main() {}\n";
        let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{text}");
        for bytes in [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            WINDOWS_1252.encode(text).0.into_owned(),
            little(&marked.replace('\n', "\r\n")),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            let decoded = decode(&bytes);
            assert_eq!(decoded.text, text);
            assert!(decoded.saved_as.is_some());
        }
        assert_eq!(decode(text.as_bytes()).saved_as, None);
    }

    #[test]
    fn a_few_accents_are_read_as_windows_1252() {
        let mut misread = Vec::new();
        for words in [
            "ä",
            "Hyvä",
            "Päivää",
            "työ",
            "Åsa",
            "café",
            "Größe",
            "año",
            "São João",
            "Søren",
            "Ærø",
            "Zoë",
            "très",
            "città",
            "Ångström",
            "naïve",
            "5 €",
            "£5",
            "20 °C",
            "it’s",
            "“x”",
            "a – b",
            "½",
            "¿Qué?",
            "Þórður",
            "ÄÄNI",
            "Núñez",
            "Françoise",
        ] {
            for text in
                [format!("fn main() {{\n    println!(\"{words}\");\n}}\n"), format!("id,name\ns1,{words}\n")]
            {
                let decoded = decode(&WINDOWS_1252.encode(&text).0);
                if decoded.text != text {
                    misread.push(decoded.text);
                }
            }
        }
        assert!(misread.is_empty(), "{misread:?}");
    }

    #[test]
    fn other_alphabets_are_recognised() {
        let text = "// Функция возвращает выигрыш по билету\n";
        assert_eq!(decode(&encoding_rs::WINDOWS_1251.encode(text).0).text, text);
    }
}
