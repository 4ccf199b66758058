//! Dates and times as people and spreadsheets spell them. One that could be two days is refused.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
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
    let Some(sign) = text.rfind(['+', '-']).filter(|at| text[..*at].contains(':')) else {
        return Ok((text, None));
    };
    let digits = text[sign + 1..].replace(':', "");
    let (hours, minutes) =
        digits.split_at_checked(digits.len().min(if digits.len() == 3 { 1 } else { 2 })).unwrap_or_default();
    let seconds = hours
        .parse::<i32>()
        .ok()
        .zip(format!("0{minutes}").parse::<i32>().ok().filter(|minutes| *minutes < 60))
        .map(|(hours, minutes)| hours * 3600 + minutes * 60);
    let offset = seconds.and_then(|seconds| {
        Offset::from_seconds(if text[sign..].starts_with('-') { -seconds } else { seconds }).ok()
    });
    let offset = offset.ok_or_else(|| format!("`{}` is not a time zone", &text[sign..]))?;
    Ok((text[..sign].trim_end_matches("UTC").trim_end_matches("GMT"), Some(TimeZone::fixed(offset))))
}

fn time_of(clock: &str, half: Option<&str>) -> Option<Time> {
    let fields: Vec<i8> =
        clock.split('.').next()?.split(':').map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let hour = match (half, fields[0]) {
        (None, hour) => hour,
        (Some(half), hour @ 1..=12) => hour % 12 + if half == "pm" { 12 } else { 0 },
        _ => return None,
    };
    Time::new(hour, *fields.get(1)?, fields.get(2).copied().unwrap_or(0), 0).ok()
}

/// Whether the date is written as `3.4.2026`, which always has the day first. The dot of `Wed.` does not count.
fn has_dots_between_numbers(text: &str) -> bool {
    let numbers = text.trim_matches(|c: char| !c.is_ascii_digit());
    numbers.matches('.').count() == 2 && !numbers.contains(['/', '-'])
}

/// Every day that the words could mean.
fn dates_of(text: &str) -> Vec<Date> {
    let begins =
        |names: &[&str], word: &str| names.iter().position(|name| word.len() >= 3 && name.starts_with(word));
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && *word != "at" && begins(&WEEKDAYS, word).is_none());
    let (months, numbers): (Vec<&str>, Vec<&str>) = words.partition(|word| begins(&MONTHS, word).is_some());
    let whole = |word: &&str| {
        ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word)
            .parse::<i16>()
            .ok()
    };
    let Some(numbers) = numbers.iter().map(whole).collect::<Option<Vec<i16>>>() else { return Vec::new() };
    let month = months.first().and_then(|word| begins(&MONTHS, word)).map(|at| at as i16 + 1);
    let readings = match (month, &numbers[..]) {
        (None, &[year @ 1000..=9999, month, day])
        | (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => {
            vec![(year, month, day)]
        }
        (None, &[day, month, year]) if has_dots_between_numbers(text) => vec![(year, month, day)],
        (None, &[a, b, year @ 1000..=9999]) => vec![(year, a, b), (year, b, a)],
        (None, &[a, b, c]) if text.contains('/') => vec![(c, a, b), (c, b, a)],
        _ => Vec::new(),
    };
    let date = |(year, month, day): (i16, i16, i16)| {
        Date::new(if year < 100 { year + 2000 } else { year }, month.try_into().ok()?, day.try_into().ok()?)
            .ok()
    };
    let mut dates: Vec<Date> = readings.into_iter().filter_map(date).collect();
    dates.dedup();
    dates
}

impl Moment {
    pub fn parse(text: &str) -> Result<Moment, String> {
        let unreadable = || format!("`{text}` is not a date; write it as 2026-03-02 23:59");
        let (rest, zone) = split_zone(text.trim())?;
        let mut rest = rest.trim().to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
        let half = ["am", "pm"].into_iter().find(|half| rest.ends_with(half));
        rest.truncate(rest.len() - half.map_or(0, str::len));
        let rest = rest.trim_end();
        let clock =
            rest.rsplit(|c: char| c.is_whitespace() || c == 't').next().filter(|last| last.contains(':'));
        let time = clock.map(|clock| time_of(clock, half).ok_or_else(unreadable)).transpose()?;
        let day = &rest[..rest.len() - clock.map_or(0, str::len)];
        match dates_of(day.strip_suffix('t').filter(|_| clock.is_some()).unwrap_or(day))[..] {
            [date] if clock.is_some() || half.is_none() => Ok(Moment { date, time, zone }),
            [one, other] => Err(format!("`{text}` could be {one} or {other}; write it in that form")),
            _ => Err(unreadable()),
        }
    }

    /// A time counts to the end of its minute or its day, as a deadline's is understood.
    pub fn last_instant(&self, usual_zone: &TimeZone) -> Option<Timestamp> {
        let time = self.time.map_or((23, 59, 0), |time| (time.hour(), time.minute(), time.second()));
        let time = Time::new(time.0, time.1, if time.2 == 0 { 59 } else { time.2 }, 0).ok()?;
        Moment { time: Some(time), ..self.clone() }.instant(usual_zone)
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

/// With a `T`, which spreadsheets leave as it is.
impl std::fmt::Display for Moment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let last_minute = Time::new(23, 59, 0, 0).unwrap_or_default();
        write!(f, "{}T{}", self.date, self.time.unwrap_or(last_minute))?;
        match self
            .zone
            .as_ref()
            .map(|zone| (zone.iana_name().filter(|name| name.contains('/')), zone.to_fixed_offset()))
        {
            Some((Some(name), _)) => write!(f, " {name}"),
            Some((_, Ok(offset))) => write!(f, "{offset}"),
            _ => Ok(()),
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
        ] {
            assert!(Moment::parse(text).is_err(), "{text}");
        }
    }
}
