//! Text as editors and spreadsheets save it, turned into UTF-8 with plain line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone)]
pub struct Decoded {
    pub text: String,
    /// What was unusual, to follow "was saved".
    pub saved_as: Option<String>,
}

fn utf_32(bytes: &[u8]) -> Option<String> {
    let (units, read): (_, fn([u8; 4]) -> u32) = match bytes.as_chunks::<4>() {
        ([[0xff, 0xfe, 0, 0], units @ ..], []) => (units, u32::from_le_bytes),
        ([[0, 0, 0xfe, 0xff], units @ ..], []) => (units, u32::from_be_bytes),
        _ => return None,
    };
    units.iter().map(|unit| char::from_u32(read(*unit))).collect()
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    match (zeros(0) * 4 > bytes.len(), zeros(1) * 4 > bytes.len()) {
        (false, true) => return UTF_16LE,
        (true, false) => return UTF_16BE,
        _ => {}
    }
    let (valid, invalid) = bytes.utf8_chunks().fold((0, 0), |(valid, invalid), chunk| {
        (valid + chunk.valid().chars().filter(|c| !c.is_ascii()).count(), invalid + chunk.invalid().len())
    });
    if valid >= invalid {
        return UTF_8;
    }
    // A few accents among plain letters give the detector too little to go on.
    let has_foreign_word = bytes.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    if !has_foreign_word && invalid < 20 {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, encoding) = utf_32(bytes).map(|text| (text, "UTF-32")).unwrap_or_else(|| {
        let (text, encoding, _) = guess(bytes).decode(bytes);
        (text.into_owned(), encoding.name())
    });
    let mut unusual = Vec::new();
    if encoding != UTF_8.name() {
        unusual.push(format!("in {encoding}"));
    } else if bytes.starts_with(b"\xef\xbb\xbf") {
        unusual.push("with a byte order mark".to_owned());
    }
    if text.contains('\r') {
        unusual.push(format!("with {} line ends", if text.contains("\r\n") { "CRLF" } else { "CR" }));
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    let text = if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    };
    Decoded { text, saved_as: (!unusual.is_empty()).then(|| unusual.join(" ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            little(text),
            little(&marked.replace('\n', "\r\n")),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        ] {
            let decoded = decode(&bytes);
            assert_eq!(decoded.text, text);
            assert!(decoded.saved_as.is_some());
        }
        assert_eq!(decode(text.as_bytes()).saved_as, None);
    }

    #[test]
    fn other_alphabets_are_recognised() {
        let text = "// Функция возвращает выигрыш по билету\n";
        assert_eq!(decode(&encoding_rs::WINDOWS_1251.encode(text).0).text, text);
    }
}
