//! Writes CSV in which a student's text stays text.

use super::FORMULA_STARTS;

/// The text as a cell that is never a formula. Use it for all that a student could have chosen.
pub fn guarded(text: &str) -> String {
    let text = crate::text::printable(text);
    if text.trim_start_matches(' ').starts_with(FORMULA_STARTS) { format!("'{text}") } else { text }
}

/// Writes the rows as CSV that no spreadsheet splits in the wrong place.
pub fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for row in rows {
        // Some spreadsheets split at `;` and at tabs too. The writer quotes a cell that has its comment
        // character, which takes care of `;`. For a tab, it is told to quote the whole row.
        let has_tab = row.iter().any(|cell| cell.contains('\t'));
        let mut writer = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .comment(Some(b';'))
            .quote_style(if has_tab { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary })
            .from_writer(&mut bytes);
        writer.write_record(&row).expect("writing to memory can't fail");
    }
    if bytes.is_ascii() {
        return bytes;
    }
    // The byte order mark tells Excel that it is UTF-8.
    ["\u{feff}".as_bytes(), &bytes].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::sheet::header::lines;
    use crate::read::decode;

    #[test]
    fn a_cell_with_any_delimiter_is_quoted() {
        let rows = [["a;b", "2.5", ""], ["a,b", "c", "d"], ["a\tb", "1", "c"]];
        let bytes = to_csv(rows.map(|row| row.map(str::to_owned).to_vec()));
        assert_eq!(bytes, b"\"a;b\",2.5,\r\n\"a,b\",c,d\r\n\"a\tb\",1,\"c\"\r\n");
    }

    #[test]
    fn guarded_text_comes_back_as_it_was() {
        for text in ["=1+1", "a;b", "say \"x\",\ny", "＠x", "'quoted'"] {
            let bytes = to_csv([vec![guarded(text), "end".to_owned()]]);
            let line = lines(&decode(&bytes).text, b',').remove(0);
            assert!(!line.cells[0].starts_with(FORMULA_STARTS));
            assert_eq!((line.cell(0), line.cell(1)), (text, "end"));
        }
    }
}
