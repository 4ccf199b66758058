//! The arguments by which `watch`, `hint`, `solution`, `reset` and `pack` are told their kata.

use super::context::Context;
use crate::course::Kata;
use crate::error::Result;
use clap::Args;

#[derive(Args)]
pub(crate) struct Which {
    /// A kata; for `hint`, `tips` and `solution` also a part, and for `reset` a file [default: the current kata]
    name: Option<String>,
    /// The kata
    #[arg(long, value_name = "ID")]
    kata: Option<String>,
}

/// A kata, and perhaps something in it.
pub(super) struct Choice<'a> {
    pub(super) kata: Kata,
    /// The name of a part or of a file. It has not been looked up yet.
    pub(super) item: Option<&'a str>,
}

impl Which {
    /// The choice, for a command whose name may be a kata's or that of something in a kata.
    pub(super) fn kata_and_item(&self, context: &Context) -> Result<Choice<'_>> {
        let name = self.name.as_deref();
        let names_a_kata = name.is_some_and(|name| context.course.ids().contains(&name));
        if names_a_kata && self.kata.is_none() {
            return Ok(Choice { kata: context.kata(name)?, item: None });
        }
        Ok(Choice { kata: context.kata(self.kata.as_deref())?, item: name })
    }

    /// The choice, for a command whose name may be a kata's or a part's. An unknown part is an error.
    pub(super) fn kata_and_part(&self, context: &Context) -> Result<Choice<'_>> {
        let mut choice = self.kata_and_item(context)?;
        let Some(part) = choice.item else { return Ok(choice) };
        let parts = [part.to_owned()];
        if self.kata.is_none() {
            choice.kata = context.kata_with_parts(&parts)?;
        }
        choice.kata.select(&parts)?;
        Ok(choice)
    }

    /// The kata, for a command whose name can only be a kata's.
    pub(super) fn kata_alone(&self, context: &Context) -> Result<Kata> {
        context.kata(self.kata.as_deref().or(self.name.as_deref()))
    }
}
