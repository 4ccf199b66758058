//! Chooses among one student's attempts, on a platform whose download has them all.

use super::handin::Handin;
use super::items::{Item, upload_of};
use crate::class::people::concern::Doubt;
use crate::class::people::person::{Ignored, Person};
use crate::class::sheet::moment::Moment;
use crate::course::Kata;
use crate::read::{ReadResult, Submission, submission_in};
use jiff::civil::DateTime;

/// What a student handed in at one time.
#[derive(Default)]
pub(super) struct Attempt {
    /// `None` if it is in a language that is not read.
    pub time: Option<DateTime>,
    pub files: Vec<AttemptFile>,
}

pub(super) struct AttemptFile {
    pub name_in_download: String,
    /// Under the name that the student gave it.
    pub item: Item,
}

/// How much an attempt has to grade, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contents {
    NoCode,
    Skeleton,
    /// Files that may be code, and in which no work is found.
    Unread,
    Work,
}

impl Attempt {
    fn items(&self) -> Vec<Item> {
        self.files.iter().map(|file| file.item.clone()).collect()
    }

    fn read(&self, kata: &Kata) -> ReadResult<Submission> {
        submission_in(&upload_of("", &self.items())?, kata)
    }

    /// When this work first came. To upload it again does not make it late.
    fn first_time<'a>(&self, others: impl Iterator<Item = &'a Attempt>, kata: &Kata) -> Option<DateTime> {
        let own_time = self.time?;
        let earlier: Vec<&Attempt> =
            others.filter(|other| other.time.is_some_and(|time| time < own_time)).collect();
        if earlier.is_empty() {
            return Some(own_time);
        }
        let Ok(own) = self.read(kata) else { return Some(own_time) };
        let has_same_work = |other: &&Attempt| other.read(kata).is_ok_and(|work| work.hash == own.hash);
        earlier.into_iter().filter(has_same_work).filter_map(|other| other.time).min().or(Some(own_time))
    }

    fn contents(&self, kata: &Kata) -> Contents {
        let may_hold_code = self.files.iter().flat_map(|file| file.item.files()).any(|it| it.may_hold_code());
        match self.read(kata) {
            Ok(submission) if submission.is_untouched => Contents::Skeleton,
            Ok(_) => Contents::Work,
            Err(_) if may_hold_code => Contents::Unread,
            Err(_) => Contents::NoCode,
        }
    }
}

/// The last attempt that has work is graded. It is in doubt if another has a file that it lacks, or may be later work.
pub(super) fn last(
    mut person: Person,
    attempts: Vec<Attempt>,
    kata: &Kata,
    ignored: &mut Vec<Ignored>,
) -> Handin {
    let has_choice = attempts.len() > 1;
    let contents = |attempt: &Attempt| if has_choice { attempt.contents(kata) } else { Contents::Work };
    let mut ranked: Vec<(Contents, Attempt)> = attempts.into_iter().map(|it| (contents(&it), it)).collect();
    ranked.sort_by_key(|(contents, attempt)| (*contents, attempt.time));
    let Some((_, graded)) = ranked.pop() else { return Handin::new(person, Vec::new()) };
    let names = |file: &AttemptFile| file.item.files().into_iter().map(|it| it.name);
    let graded_names: Vec<String> = graded.files.iter().flat_map(names).collect();

    ranked.sort_by_key(|(_, attempt)| attempt.time);
    let mut in_doubt = Vec::new();
    for (contents, other) in &ranked {
        let may_be_later = other.time.is_none() || other.time >= graded.time;
        for file in &other.files {
            ignored.push(Ignored::new(&file.name_in_download, "another attempt of this student was graded"));
            let has_more = names(file).any(|name| !graded_names.contains(&name));
            if has_more || (may_be_later && *contents >= Contents::Unread) {
                in_doubt.push(file.name_in_download.clone());
            }
        }
    }
    let time = graded.time.map(|time| time.to_string());
    let first_time = graded.first_time(ranked.iter().map(|(_, other)| other), kata);
    person.submitted = first_time.and_then(|time| Moment::parse(&time.to_string()).ok());
    if !in_doubt.is_empty() {
        person.doubt(Doubt::OtherAttempts {
            files: in_doubt,
            graded: time.unwrap_or("an unknown time".to_owned()),
        });
    }
    Handin::new(person, graded.items())
}
