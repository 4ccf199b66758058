//! Finds limits under which the reference passes with plenty to spare.

use super::kata_toml::Settings;
use super::trial::{Code, Failures, Trial};
use crate::course::Limits;
use crate::error::Result;
use crate::judge::symptom_of_stop;
use crate::sandbox::Stop;

/// A student's code may use this many times what the reference is allowed in a trial.
const MARGIN: u32 = 4;

/// The values that each limit may get.
const MILLISECONDS: [u32; 4] = [2000, 10_000, 30_000, 120_000];
const MEMORY_MEGABYTES: [u32; 3] = [256, 1024, 4096];
const OUTPUT_KILOBYTES: [u32; 3] = [256, 4096, 65_536];

/// The limits of an exercise whose reference needs little, or that has none.
pub(super) fn lowest() -> Limits {
    Limits {
        call_milliseconds: MILLISECONDS[0],
        memory_megabytes: MEMORY_MEGABYTES[0],
        output_kilobytes: OUTPUT_KILOBYTES[0],
        ..Limits::default()
    }
}

/// Raises the limits as far as the reference needs. Returns the checks that it fails under any limits.
pub(super) fn fit(trial: &Trial, settings: &mut Settings) -> Result<Failures> {
    let mut failures = with_margin(trial, settings, settings.limits)?;
    let mut limits = settings.limits;
    while let Some(higher) = raised(limits, &failures) {
        limits = higher;
        let mut failing = settings.clone();
        failing.tests.retain(|test| failures.contains_key(&test.id));
        let remaining = with_margin(trial, &failing, limits)?;
        // A test that never ends is no reason for a higher limit.
        if remaining.len() < failures.len() {
            settings.limits = limits;
        }
        failures = remaining;
    }
    Ok(failures)
}

/// The next step of a limit that a test has reached. `None` if no test has reached one that can still rise.
fn raised(limits: Limits, failures: &Failures) -> Option<Limits> {
    let next = |stop: Stop, now: u32, values: &[u32]| {
        let symptom = Some(symptom_of_stop(stop));
        let is_reached = failures.values().any(|failed| failed.symptom == symptom);
        values.iter().copied().find(|value| is_reached && *value > now)
    };
    if let Some(memory_megabytes) = next(Stop::Memory, limits.memory_megabytes, &MEMORY_MEGABYTES) {
        return Some(Limits { memory_megabytes, ..limits });
    }
    if let Some(output_kilobytes) = next(Stop::Flood, limits.output_kilobytes, &OUTPUT_KILOBYTES) {
        return Some(Limits { output_kilobytes, ..limits });
    }
    let call_milliseconds = next(Stop::Endless, limits.call_milliseconds, &MILLISECONDS)?;
    let part_seconds = limits.part_seconds.max(call_milliseconds / 1000);
    Some(Limits { call_milliseconds, part_seconds, ..limits })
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
