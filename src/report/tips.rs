//! Clippy's advice, as `kata tips` shows it.

use super::page::{BOLD, DIM, PLAIN, Page};
use super::remarks;
use crate::result::Remark;
use crate::text::{counted, joined};

const MOST_TIPS: usize = 10;

/// The tips for these parts, with colour codes.
pub(crate) fn coloured(parts: &[String], tips: &[Remark], width: usize) -> String {
    let mut page = Page { width, verbose: true, lines: Vec::new() };
    let parts = joined(parts, ", ");
    if tips.is_empty() {
        page.paragraph(0, BOLD, &format!("Clippy has no tips for {parts}."));
    } else {
        page.paragraph(0, BOLD, &format!("Clippy has {} for {parts}.", counted(tips.len(), "tip")));
        page.paragraph(0, PLAIN, "Tips are optional. Check again after you change your code.");
    }
    for tip in tips.iter().take(MOST_TIPS) {
        page.gap();
        remarks::write_whole(&mut page, tip);
    }
    if tips.len() > MOST_TIPS {
        page.gap();
        page.paragraph(2, DIM, &format!("and {} more, after you follow these", tips.len() - MOST_TIPS));
    }
    page.lines.iter().map(|line| format!("{line}\n")).collect()
}
