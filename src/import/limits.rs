//! Finds limits under which the reference passes with plenty to spare.

use super::kata_toml::Settings;
use super::trial::{Code, Failures, Trial};
use crate::course::Limits;
use crate::error::Result;

/// A student's code may use this many times what the reference is allowed in a trial.
const MARGIN: u32 = 4;

/// One limit, and the values that it may get, from the lowest.
struct Scale {
    values: &'static [u32],
    set: fn(&mut Limits, u32),
}

const SCALES: [Scale; 3] = [
    Scale { values: &[2000, 10_000, 30_000, 120_000], set: set_time },
    Scale { values: &[256, 1024, 4096], set: |limits, value| limits.memory_megabytes = value },
    Scale { values: &[256, 4096, 65_536], set: |limits, value| limits.output_kilobytes = value },
];

fn set_time(limits: &mut Limits, milliseconds: u32) {
    limits.call_milliseconds = milliseconds;
    limits.part_seconds = Limits::default().part_seconds.max(2 * milliseconds / 1000);
}

/// The limits of an exercise whose reference needs little, or that has none.
pub(super) fn lowest() -> Limits {
    let mut limits = Limits::default();
    for scale in &SCALES {
        (scale.set)(&mut limits, scale.values[0]);
    }
    limits
}

fn highest() -> Limits {
    let mut limits = Limits::default();
    for scale in &SCALES {
        (scale.set)(&mut limits, scale.values[scale.values.len() - 1]);
    }
    limits
}

/// Raises the limits as far as the reference needs. Returns the checks that it fails under any limits.
pub(super) fn fit(trial: &Trial, settings: &mut Settings) -> Result<Failures> {
    let failures = with_margin(trial, settings, settings.limits)?;
    if failures.is_empty() {
        return Ok(failures);
    }
    let mut demanding = settings.clone();
    demanding.tests.retain(|test| failures.contains_key(&test.id));
    demanding.other_checks.retain(|check| failures.contains_key(check.id()));
    let hopeless = with_margin(trial, &demanding, highest())?;
    demanding.tests.retain(|test| !hopeless.contains_key(&test.id));
    demanding.other_checks.retain(|check| !hopeless.contains_key(check.id()));
    if demanding.tests.is_empty() && demanding.other_checks.is_empty() {
        return Ok(hopeless);
    }

    let mut limits = highest();
    for scale in &SCALES {
        for value in &scale.values[..scale.values.len() - 1] {
            let mut lower = limits;
            (scale.set)(&mut lower, *value);
            if with_margin(trial, &demanding, lower)?.is_empty() {
                limits = lower;
                break;
            }
        }
    }
    // An earlier trial, with other features, may have needed more.
    let earlier = settings.limits;
    set_time(&mut settings.limits, limits.call_milliseconds.max(earlier.call_milliseconds));
    settings.limits.memory_megabytes = limits.memory_megabytes.max(earlier.memory_megabytes);
    settings.limits.output_kilobytes = limits.output_kilobytes.max(earlier.output_kilobytes);
    Ok(hopeless)
}

/// What the reference fails with only a share of these limits.
fn with_margin(trial: &Trial, settings: &Settings, limits: Limits) -> Result<Failures> {
    let share = Limits {
        call_milliseconds: limits.call_milliseconds / MARGIN,
        memory_megabytes: limits.memory_megabytes / MARGIN,
        output_kilobytes: limits.output_kilobytes / MARGIN,
        ..limits
    };
    trial.failures(&Settings { limits: share, ..settings.clone() }, Code::Reference)
}
