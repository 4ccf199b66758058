//! Tells a student's own code from the skeleton's. Where the task is to fix a bug, leaving it is no near miss.

use crate::syntax::outline::shape;
use crate::syntax::{self, Outline, outline, span};
use crate::text::diff;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use similar::DiffTag;
use std::ops::Range;

/// Fewer tokens in a row may be the same by chance.
const SHORTEST_STRETCH: usize = 5;

/// The stretches of one item that stand so in the skeleton, whatever its variables are called now.
pub(crate) struct HandedOut(Vec<Range<usize>>);

impl HandedOut {
    /// For the item that has this offset of a student's file.
    pub fn around(skeleton: &Outline, file: &str, offset: usize) -> HandedOut {
        let is_item = |node: &SyntaxNode| {
            let is_in_list = node.parent().is_some_and(|list| {
                matches!(
                    list.kind(),
                    SyntaxKind::SOURCE_FILE | SyntaxKind::ITEM_LIST | SyntaxKind::ASSOC_ITEM_LIST
                )
            });
            is_in_list && span(node.text_range()).contains(&offset)
        };
        let Some(item) = syntax::parse(file).descendants().filter(is_item).last() else {
            return HandedOut(Vec::new());
        };
        let places: Vec<Range<usize>> = syntax::tokens(&item).map(|token| span(token.text_range())).collect();
        let (name, own) = (outline::full_name(&item), shape(&item));
        let own = Vec::from_iter(own.iter().map(String::as_str));

        // Code that was moved into a new function is still the skeleton's.
        let is_new = !skeleton.has(&name);
        let has_code = |it: &&outline::Item| it.function().is_none_or(|function| !syntax::is_stub(&function));
        let origins =
            skeleton.items.iter().filter(|it| it.name == name || (is_new && it.function().is_some()));
        let shortest = if is_new { 3 * SHORTEST_STRETCH } else { SHORTEST_STRETCH };
        let mut stretches = Vec::new();
        for origin in origins.filter(has_code) {
            let given = shape(&origin.node);
            for step in diff(&Vec::from_iter(given.iter().map(String::as_str)), &own) {
                let same = step.new_range();
                if step.tag() == DiffTag::Equal && same.len() >= shortest {
                    stretches.push(places[same.start].start..places[same.end - 1].end);
                }
            }
        }
        HandedOut(stretches)
    }

    pub fn has_all(&self, place: &Range<usize>) -> bool {
        self.0.iter().any(|stretch| stretch.start <= place.start && place.end <= stretch.end)
    }

    /// Whether the place starts and ends in such code. An edit that is repeated leaves what is between as it is.
    pub fn has(&self, place: &Range<usize>) -> bool {
        let has_start = self.0.iter().any(|stretch| stretch.contains(&place.start));
        has_start && self.0.iter().any(|stretch| stretch.start <= place.end && place.end <= stretch.end)
    }
}
