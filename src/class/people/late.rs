//! How late a hand-in is, and what that costs. No clock and no file's time is ever read.

use super::person::{DueDate, Person};
use crate::class::sheet::moment::Moment;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Past this many days, an extension is more likely a spreadsheet's number for a date.
const LONGEST_EXTENSION: f64 = 366.0;

/// When the work is due, in a known time zone.
#[derive(Clone)]
pub struct Deadline {
    moment: Moment,
    zone: TimeZone,
}

impl std::str::FromStr for Deadline {
    type Err = String;

    fn from_str(text: &str) -> Result<Deadline, String> {
        let moment = Moment::parse(text)?;
        let zone =
            moment.zone.clone().ok_or("it needs a time zone, as in \"2026-03-02 23:59 Europe/Helsinki\"")?;
        Ok(Deadline { moment, zone })
    }
}

impl Deadline {
    /// The deadline in a spelling that `--deadline` takes.
    pub(crate) fn as_argument(&self) -> String {
        self.moment.to_string()
    }
}

/// A deadline, and what missing it costs.
#[derive(Clone)]
pub struct LatePolicy {
    pub deadline: Deadline,
    /// The share of the score that is taken, for each day begun.
    pub percent_a_day: f64,
}

/// More time for one student.
pub enum Extension {
    Days(i64),
    Until(Moment),
}

impl Extension {
    pub fn parse(cell: &str) -> Result<Extension, String> {
        let bare = cell.to_lowercase();
        let bare =
            ["days", "day", "d"].iter().find_map(|unit| bare.strip_suffix(unit)).unwrap_or(&bare).trim();
        match crate::class::sheet::number(bare, LONGEST_EXTENSION) {
            Ok(days) if days.fract() == 0.0 => Ok(Extension::Days(days as i64)),
            _ => {
                Moment::parse(cell).map(Extension::Until).map_err(|why| format!("{why}, or give whole days"))
            }
        }
    }
}

/// How late a hand-in is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lateness {
    Days(i64),
    /// Nothing says when it came.
    Unknown,
    /// The platform says that it is late, and no more.
    Unmeasured,
}

impl LatePolicy {
    /// The same policy for a student who has a deadline of their own.
    pub(crate) fn with_due_date(&self, due: &Moment) -> LatePolicy {
        let deadline = Deadline { moment: due.clone(), zone: self.deadline.zone.clone() };
        LatePolicy { deadline, percent_a_day: self.percent_a_day }
    }

    pub(crate) fn is_deadline(&self, due: &DueDate) -> bool {
        let DueDate::At(due) = due else { return true };
        let Deadline { moment, zone } = &self.deadline;
        due.last_instant(zone) == moment.last_instant(zone)
    }

    fn due(&self, extension: Option<&Extension>) -> Option<Moment> {
        match extension {
            Some(Extension::Until(until)) => Some(until.clone()),
            Some(Extension::Days(days)) => self.deadline.moment.days_later(*days),
            None => Some(self.deadline.moment.clone()),
        }
    }

    /// The last instant at which work is on time.
    pub(crate) fn last_instant(&self, extension: Option<&Extension>) -> Option<Timestamp> {
        self.due(extension)?.last_instant(&self.deadline.zone)
    }

    /// How late the person's work is. `submitted` is a time that staff entered, and overrules the platform's.
    pub fn lateness(
        &self,
        person: &Person,
        submitted: Option<&Moment>,
        extension: Option<&Extension>,
    ) -> Lateness {
        let zone = &self.deadline.zone;
        if let Some(due) = self.due(extension)
            && let Some(submitted) = submitted.or(person.submitted.as_ref())
            && let Some(came) = submitted.instant(zone)
        {
            return Lateness::Days(days_late(&due, came, zone));
        }
        match person.is_marked_late {
            Some(true) => Lateness::Unmeasured,
            Some(false) => Lateness::Days(0),
            None => Lateness::Unknown,
        }
    }

    pub fn penalty(&self, score: f64, days: i64) -> f64 {
        crate::text::rounded(score * (self.percent_a_day * days as f64 / 100.0).min(1.0))
    }
}

/// The days begun after `due`. They are counted on the calendar, so that a change of the clocks costs nobody one.
fn days_late(due: &Moment, came: Timestamp, zone: &TimeZone) -> i64 {
    let mut days = 0;
    while let Some(day) = due.days_later(days)
        && let Some(end) = day.last_instant(zone)
        && came > end
    {
        days += 1;
    }
    days
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_begun_are_counted_in_the_deadlines_zone() {
        let policy =
            LatePolicy { deadline: "2026-10-24 23:59 Europe/Helsinki".parse().unwrap(), percent_a_day: 40.0 };
        let days = |came: &str, extension: Option<&str>| {
            let extension = extension.map(|cell| Extension::parse(cell).unwrap());
            policy.lateness(&Person::default(), Some(&Moment::parse(came).unwrap()), extension.as_ref())
        };
        assert_eq!(days("2026-10-24T20:59:30Z", None), Lateness::Days(0));
        assert_eq!(days("2026-10-24T21:00:00Z", None), Lateness::Days(1));
        assert_eq!(days("2026-10-25 23:50", None), Lateness::Days(1));
        assert_eq!(days("2026-10-27 00:00", Some("2 days")), Lateness::Days(1));
        assert_eq!(days("2026-10-27 22:00", Some("27.10.2026")), Lateness::Days(0));
        assert_eq!((policy.penalty(50.0, 2), policy.penalty(50.0, 3)), (40.0, 50.0));
        assert!("2026-10-24 23:59".parse::<Deadline>().is_err() && Extension::parse("46083").is_err());
    }
}
