//! Workbooks, read as sheets.

use super::Sheet;
use crate::class::sheet;
use crate::error::Result;
use crate::files::Files;

const KNOWN: [&str; 2] = ["student", "mark"];
const HEADER: &str =
    r#"<row r="1"><c r="A1" t="str"><v>student</v></c><c r="B1" t="str"><v>mark</v></c></row>"#;

/// A workbook whose sheets have these attributes and contents.
/// Its styles are: plain, percent, date, date and time, three digits, hours.
fn xlsx(sheets: &[(&str, &str)], settings: &str) -> Vec<u8> {
    let mut files = Files::new();
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut list, mut links) = (String::new(), String::new());
    for ((attributes, content), n) in sheets.iter().zip(1..) {
        list += &format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}" {attributes}/>"#);
        links += &format!(
            r#"<Relationship Id="r{n}" Type="{kinds}/worksheet" Target="worksheets/sheet{n}.xml"/>"#
        );
        files.insert(
            format!("xl/worksheets/sheet{n}.xml"),
            format!("<worksheet>{content}</worksheet>").into(),
        );
    }
    let styles =
        [0, 9, 14, 22, 164, 46].map(|id| format!(r#"<xf numFmtId="{id}" applyNumberFormat="1"/>"#)).concat();
    let padded = r#"<numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>"#;
    let root = format!(r#"<Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>"#);
    for (name, text) in [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{kinds}">{settings}<sheets>{list}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml", format!("<styleSheet>{padded}<cellXfs>{styles}</cellXfs></styleSheet>")),
    ] {
        files.insert(name.to_owned(), text.into());
    }
    crate::files::zipped(&files).unwrap()
}

fn ods(rows: &str) -> Vec<u8> {
    let mut files = Files::new();
    files.insert("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into());
    files.insert("META-INF/manifest.xml".into(), "<manifest:manifest/>".into());
    let table = format!(r#"<table:table table:name="S1">{rows}</table:table>"#);
    files.insert("content.xml".into(), format!("<office:spreadsheet>{table}</office:spreadsheet>").into());
    crate::files::zipped(&files).unwrap()
}

/// Each row as `student=mark`, from a file whose name does not tell its type.
fn rows(bytes: Vec<u8>) -> Result<Vec<String>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Some(sheet) = Sheet::open(file.path(), &KNOWN)? else {
        return Ok(vec![sheet::text_of(file.path(), &mut Vec::new())?]);
    };
    let [student, mark] = KNOWN.map(|name| sheet.column(&[name]));
    let students = sheet.rows.iter().filter(|line| !sheet.looks_like_total(line));
    Ok(students.map(|line| format!("{}={}", line.cell(student), line.cell(mark))).collect())
}

fn with_mark(cell: &str) -> String {
    format!(r#"<sheetData>{HEADER}<row r="2"><c r="A2"><v>1.0</v></c><c r="B2" {cell}</c></row></sheetData>"#)
}

#[test]
fn an_excel_cell_is_read_as_its_value() {
    for (cell, text) in [
        ("><v>2.4999999999999996</v>", "2.5"),
        ("><v>-5.5E-17</v>", "0"),
        ("><v>1E+10</v>", "10000000000"),
        ("><f>1+1</f><v>2</v>", "2"),
        ("><f>1-1</f><v>0</v>", "0"),
        (r#"t="str"><f>""</f><v></v>"#, ""),
        (r#"s="1"><v>0.8</v>"#, "80%"),
        (r#"s="2"><v>46095</v>"#, "2026-03-14"),
        (r#"s="3"><v>46095</v>"#, "2026-03-14T00:00:00"),
        (r#"s="3"><v>46095.499999999</v>"#, "2026-03-14T12:00:00"),
        (r#"s="4"><v>7</v>"#, "007"),
    ] {
        assert_eq!(rows(xlsx(&[("", &with_mark(cell))], "")).unwrap(), [format!("1={text}")], "{cell}");
    }
    let from_1904 = xlsx(&[("", &with_mark(r#"s="2"><v>44633</v>"#))], r#"<workbookPr date1904="1"/>"#);
    assert_eq!(rows(from_1904).unwrap(), ["1=2026-03-14"]);
}

#[test]
fn an_unclear_excel_cell_is_refused_by_its_name() {
    for (cell, why) in [
        ("><f>1+1</f>", "its formula has no saved result"),
        ("><f>1+1</f><v>0</v>", "its formula has no saved result"),
        (r#"t="e"><v>#DIV/0!</v>"#, "it has the error #DIV/0!"),
        (r#"s="2"><v>2</v>"#, "it has a date's or time's format"),
        (r#"s="5"><v>2</v>"#, "it has a date's or time's format"),
        ("><v>1.2345678901234568E+17</v>", "its number is too long"),
    ] {
        let workbook = xlsx(&[("", &with_mark(cell))], r#"<calcPr fullCalcOnLoad="1"/>"#);
        let error = rows(workbook).unwrap_err().to_string();
        assert!(error.contains(&format!("sheet `S1`, cell B2: {why}")), "{error}");
    }
}

#[test]
fn the_one_visible_sheet_with_a_header_is_read() {
    let (old, new) = (with_mark("><v>1</v>"), with_mark("><v>2</v>"));
    let list = r#"<sheetData><row r="1"><c r="B1"><v>5</v></c></row></sheetData>"#;
    assert_eq!(rows(xlsx(&[("", list), (r#"state="hidden""#, &old), ("", &new)], "")).unwrap(), ["1=2"]);
    assert!(rows(xlsx(&[("", &old), ("", &new)], "")).unwrap_err().to_string().contains("`S1`, `S2`"));
    assert_eq!(rows(xlsx(&[("", list)], "")).unwrap(), ["\t5\n"]);
}

#[test]
fn a_header_may_be_offset_and_merged() {
    let text = |place: &str, text: &str| format!(r#"<c r="{place}" t="str"><v>{text}</v></c>"#);
    let cells = [("C3", "student"), ("D3", "Week 4"), ("D4", "mark"), ("C5", "a"), ("D5", "2"), ("C6", "b")];
    let cells = cells.map(|(place, value)| format!("<row>{}</row>", text(place, value))).concat();
    let total = format!(r#"<row>{}<c r="D7"><f>SUM(D5:D6)</f></c></row>"#, text("C7", "Total"));
    let merged = r#"<mergeCells><mergeCell ref="C3:C4"/><mergeCell ref="D5:D6"/></mergeCells>"#;
    let sheet = format!("<sheetData>{cells}{total}</sheetData>{merged}");
    assert_eq!(rows(xlsx(&[("", &sheet)], "")).unwrap(), ["a=2", "b=2"]);
}

#[test]
fn an_ods_cell_is_read_as_its_value_or_refused() {
    let text = |text: &str| {
        format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
    };
    let row = |cells: String| {
        format!(
            r#"<table:table-row><table:table-cell table:number-columns-repeated="2"/>{cells}</table:table-row>"#
        )
    };
    let empty = |rows: u32| {
        let cell = r#"<table:table-cell table:number-columns-repeated="1024"/>"#;
        format!(r#"<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>"#)
    };
    let read = |cell: &str| {
        let first = row(format!("{}<table:table-cell {cell}/>", text("a")));
        rows(ods(&[
            empty(2),
            row(text("student") + &text("mark")),
            empty(3),
            first,
            row(text("b")),
            empty(1_000_000),
        ]
        .concat()))
    };
    assert_eq!(read(r#"office:value-type="float" office:value="2.5""#).unwrap(), ["a=2.5", "b="]);
    assert_eq!(read(r#"office:value-type="percentage" office:value="0.8""#).unwrap()[0], "a=80%");
    assert_eq!(
        read(r#"office:value-type="date" office:date-value="2026-03-14""#).unwrap()[0],
        "a=2026-03-14"
    );
    let merged = r#"office:value-type="float" office:value="1" table:number-rows-spanned="2""#;
    assert_eq!(read(merged).unwrap(), ["a=1", "b=1"]);
    for cell in [r#"table:formula="of:=1+1""#, r#"office:value-type="time" office:time-value="PT2H""#] {
        assert!(read(cell).unwrap_err().to_string().contains("cell D7: it"), "{cell}");
    }
}

#[test]
fn an_ods_formula_may_give_empty_text_but_no_error() {
    let text = |text: &str| {
        format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
    };
    let read = |rest: &str| {
        let formula = format!(r#"<table:table-cell table:formula="of:=[.C2]" {rest}</table:table-cell>"#);
        let lines = [text("student") + &text("mark"), text("a") + &formula, text("b") + &text("2")];
        rows(ods(&lines.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat()))
    };
    let empty_string = r#"office:value-type="string" office:string-value="""#;
    for rest in ["><text:p/>", "><text:p></text:p>", &format!("{empty_string}><text:p/>")] {
        assert_eq!(read(rest).unwrap(), ["a=", "b=2"], "{rest}");
    }
    let error = format!(r#"{empty_string} calcext:value-type="error"><text:p>#REF!</text:p>"#);
    for rest in [">", "><text:p>3</text:p>", &error] {
        assert!(read(rest).unwrap_err().to_string().contains("cell B2: it"), "{rest}");
    }
}

#[test]
fn a_workbook_past_the_limit_is_refused() {
    let far = r#"<sheetData><row r="1000000"><c r="ZZ1000000"><v>1</v></c></row></sheetData>"#;
    let cell = r#"<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="90"/>"#;
    let repeated =
        format!(r#"<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>"#);
    for workbook in [xlsx(&[("", far)], ""), ods(&repeated)] {
        assert!(rows(workbook).unwrap_err().to_string().contains("is too large"));
    }
}
