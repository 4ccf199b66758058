//! Dates and times as people and spreadsheets spell them. One that could be two days is refused.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The formats of a date, once [`plain_date`] has tidied it. The year has four digits.
const DATE_FORMATS: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%m-%d-%Y", "%d-%m-%Y", "%Y %b %d", "%Y %d %b", "%b %Y %d"];
/// More formats of a date. In these the year may be short, and 26 is 2026.
const SHORT_YEAR_FORMATS: [&str; 6] =
    ["%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d %b %Y", "%b %d %Y", "%d %Y %b"];
const LAST_MINUTE: Time = Time::constant(23, 59, 0, 0);
const TIME_FORMATS: [&str; 4] = ["%H:%M", "%H:%M:%S", "%I:%M%p", "%I:%M:%S%p"];

/// A day, with its time and its zone if they were given.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    date: Date,
    pub time: Option<Time>,
    pub zone: Option<TimeZone>,
}

/// Takes a zone off the end: `Z`, `UTC`, `+02:00` or `Europe/Helsinki`.
fn split_zone(text: &str) -> Result<(&str, Option<TimeZone>), String> {
    if let Some((rest, name)) = text.trim_end_matches(']').rsplit_once([' ', '['])
        && name.contains('/')
        && name.starts_with(char::is_alphabetic)
    {
        let zone = TimeZone::get(name).map_err(|_| format!("`{name}` is not a time zone"))?;
        return Ok((split_zone(rest)?.0, Some(zone)));
    }
    if let Some(rest) = ["Z", "z", "UTC", "utc", "GMT"].iter().find_map(|name| text.strip_suffix(name)) {
        return Ok((rest, Some(TimeZone::UTC)));
    }
    // A sign before the time of day is a dash of the date.
    if let Some(sign) = text.rfind(['+', '-'])
        && text[..sign].contains(':')
    {
        let (rest, offset) = text.split_at(sign);
        let offset = offset_of(offset).ok_or_else(|| format!("`{offset}` is not a time zone"))?;
        return Ok((rest.trim_end_matches("UTC").trim_end_matches("GMT"), Some(TimeZone::fixed(offset))));
    }
    Ok((text, None))
}

/// Reads an offset such as `+2`, `-08`, `+530` or `+05:30`.
fn offset_of(text: &str) -> Option<Offset> {
    let (sign, digits) = text.split_at(1);
    let digits = digits.replace(':', "");
    let padded = match digits.len() {
        1 | 2 => format!("{sign}{digits:0>2}00"),
        3 | 4 => format!("{sign}{digits:0>4}"),
        _ => return None,
    };
    strtime::parse("%z", padded).ok()?.offset()
}

/// Takes the time of day off the end of a text in lower case. It is returned without spaces or parts of a second.
fn split_time(text: &str) -> (&str, Option<String>) {
    let half = ["am", "pm"].into_iter().find(|half| text.ends_with(half)).unwrap_or_default();
    let rest = text[..text.len() - half.len()].trim_end();
    let clock = rest.rsplit(|c: char| c.is_whitespace() || c == 't').next().unwrap_or_default();
    if !clock.contains(':') {
        return (text, None);
    }
    let day = &rest[..rest.len() - clock.len()];
    let whole_seconds = clock.split('.').next().unwrap_or_default();
    (day.strip_suffix('t').unwrap_or(day), Some(format!("{whole_seconds}{half}")))
}

fn time_of(clock: &str) -> Option<Time> {
    TIME_FORMATS.iter().find_map(|format| Time::strptime(format, clock).ok())
}

/// Whether the date is written as `3.4.2026`, which always has the day first. The dot of `Wed.` does not count.
fn has_dots_between_numbers(text: &str) -> bool {
    let numbers = text.trim_matches(|c: char| !c.is_ascii_digit());
    numbers.matches('.').count() == 2 && !numbers.contains(['/', '-'])
}

/// Whether the word is one of the names, whole or cut short.
fn is_one_of(names: &[&str], word: &str) -> bool {
    word.len() >= 3 && names.iter().any(|name| name.starts_with(word))
}

/// The date as three words with one separator, without a weekday or the `th` of `14th`.
fn plain_date(text: &str) -> String {
    let mut words = Vec::new();
    let mut has_month_name = false;
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        if word.is_empty() || word == "at" || is_one_of(&WEEKDAYS, word) {
            continue;
        }
        if is_one_of(&MONTHS, word) {
            has_month_name = true;
            words.push(&word[..3]);
        } else {
            let number = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
            words.push(number.unwrap_or(word));
        }
    }
    if has_month_name {
        words.join(" ")
    } else if has_dots_between_numbers(text) {
        words.join(".")
    } else if text.contains('/') {
        words.join("/")
    } else {
        words.join("-")
    }
}

/// Every day that the text could mean.
fn dates_of(text: &str) -> Vec<Date> {
    let plain = plain_date(text);
    // A space in a format also matches no space, so `mar 2026` would pass for the 20th of March in 26.
    if plain.split([' ', '.', '/', '-']).count() != 3 {
        return Vec::new();
    }
    let mut dates = Vec::new();
    for format in DATE_FORMATS.iter().chain(&SHORT_YEAR_FORMATS) {
        let Ok(date) = Date::strptime(format, &plain) else { continue };
        if date.year() >= 1000 {
            dates.push(date);
        } else if date.year() < 100 && SHORT_YEAR_FORMATS.contains(format) {
            dates.extend(Date::new(date.year() + 2000, date.month(), date.day()).ok());
        }
    }
    dates.dedup();
    dates
}

impl Moment {
    /// Reads a date, with or without a time and a zone. The error is a message for the user.
    pub fn parse(text: &str) -> Result<Moment, String> {
        let unreadable = || format!("`{text}` is not a date; write it as 2026-03-02 23:59");
        let (rest, zone) = split_zone(text.trim())?;
        let rest = rest.trim().to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
        let (day, clock) = split_time(&rest);
        let time = match clock {
            Some(clock) => Some(time_of(&clock).ok_or_else(unreadable)?),
            None => None,
        };
        match dates_of(day)[..] {
            [date] => Ok(Moment { date, time, zone }),
            [one, other] => Err(format!("`{text}` could be {one} or {other}; write it in that form")),
            _ => Err(unreadable()),
        }
    }

    /// The end of this moment's minute or day, which is how a deadline is understood.
    pub fn last_instant(&self, usual_zone: &TimeZone) -> Option<Timestamp> {
        let mut time = self.time.unwrap_or(LAST_MINUTE);
        if time.second() == 0 {
            time = Time::new(time.hour(), time.minute(), 59, 0).ok()?;
        }
        Moment { time: Some(time), ..self.clone() }.instant(usual_zone)
    }

    pub(crate) fn local_time(&self) -> Option<jiff::civil::DateTime> {
        Some(self.date.to_datetime(self.time?))
    }

    pub fn instant(&self, usual_zone: &TimeZone) -> Option<Timestamp> {
        self.zone.as_ref().unwrap_or(usual_zone).to_timestamp(self.date.to_datetime(self.time?)).ok()
    }

    pub fn days_later(&self, days: i64) -> Option<Moment> {
        Some(Moment {
            date: self.date.checked_add(jiff::SignedDuration::from_hours(24 * days)).ok()?,
            ..self.clone()
        })
    }
}

/// Writes a `T` before the time, so that spreadsheets leave the text as it is.
impl std::fmt::Display for Moment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}T{}", self.date, self.time.unwrap_or(LAST_MINUTE))?;
        let Some(zone) = &self.zone else { return Ok(()) };
        if let Some(name) = zone.iana_name()
            && name.contains('/')
        {
            return write!(f, " {name}");
        }
        match zone.to_fixed_offset() {
            Ok(offset) => write!(f, "{offset}"),
            Err(_) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_the_same_instant() {
        let helsinki = TimeZone::fixed(Offset::constant(2));
        for text in [
            "2026-03-14 21:15",
            "2026-03-14T21:15:00",
            "14.3.2026 21:15",
            "3/14/26 9:15 PM",
            "14/03/2026 21:15",
            "Saturday, 14 March 2026, 9:15 PM",
            "Mar 14th, 2026 at 9:15pm",
            "14-Mar-26 21:15",
            "2026/03/14 21:15",
            "2026 March 14 9:15:00 p.m.",
            "2026-3-14 21:15 UTC+2",
            "2026-03-14 19:15:00.123456000 Z",
            "2026-03-14T11:15:00-08:00",
            "2026-03-15 00:45 +0530",
            "2026-03-14 20:15 Europe/Berlin",
        ] {
            let moment = Moment::parse(text).unwrap();
            assert_eq!(moment.instant(&helsinki).unwrap().to_string(), "2026-03-14T19:15:00Z", "{text}");
            assert_eq!(
                Moment::parse(&moment.to_string()).unwrap().instant(&helsinki),
                moment.instant(&helsinki)
            );
        }
    }

    #[test]
    fn a_system_without_time_zones_can_fall_back_on_ours() {
        assert!(jiff::tz::TimeZoneDatabase::bundled().get("Europe/Helsinki").is_ok());
    }

    #[test]
    fn what_could_be_two_days_or_none_is_refused() {
        for text in ["Wed. 3/4/2026 21:15", "3/4/2026. 21:15", "3-4-2026, Wed.", "Wed. 3/4/26 9:15 p.m."] {
            assert!(Moment::parse(text).unwrap_err().contains("2026-03-04 or 2026-04-03"), "{text}");
        }
        assert_eq!(Moment::parse("Fri. 3. 4. 2026").unwrap().date.to_string(), "2026-04-03");
        assert!(Moment::parse("2/3/2026").unwrap_err().contains("2026-02-03 or 2026-03-02"));
        for text in [
            "",
            "soon",
            "2026-02-30",
            "26-03-02",
            "2026-03-02 25:00",
            "2026-03-02 9 pm",
            "2026-03-02 12:00 EST",
            "46083",
            "March 2026",
        ] {
            assert!(Moment::parse(text).is_err(), "{text}");
        }
    }
}
