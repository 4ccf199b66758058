//! Validates `near_miss`, and the `fix` of each planted bug.

use super::entries::{FaultEntry, Manifest};
use super::error::{Checked, ManifestError};
use crate::course::PlantedBug;
use std::collections::BTreeMap;

/// What a kata says about nearly right code. The released `Kata` has no room for it.
pub(crate) struct NearMissSettings {
    pub share: Option<f64>,
    /// The fix of each planted bug, by the id of its part.
    pub fixes: BTreeMap<String, Vec<Option<String>>>,
}

pub(super) fn planted_bug(entry: &FaultEntry) -> PlantedBug {
    PlantedBug { code: entry.code.clone(), inside_loop: entry.inside_loop, hints: entry.hints.clone() }
}

pub(super) fn settings(manifest: &Manifest) -> Checked<NearMissSettings> {
    let has_fix = manifest.part.iter().flat_map(|part| &part.fault).any(|bug| bug.fix.is_some());
    if *manifest.format.get_ref() == 1 && (has_fix || manifest.near_miss.is_some()) {
        let key = if has_fix { "fix" } else { "near_miss" };
        return Err(ManifestError::at(&manifest.format, format!("`{key}` needs `format = 2`")));
    }
    if let Some(share) = &manifest.near_miss
        && !(0.0..1.0).contains(share.get_ref())
    {
        return Err(ManifestError::at(share, "write a share from 0 to less than 1, such as 0.6 for 60%"));
    }
    let mut fixes = BTreeMap::new();
    for part in &manifest.part {
        let lacks_fix = part.fault.iter().find(|bug| bug.fix.is_none() && !bug.inside_loop);
        if let (Some(bug), Some(_)) = (lacks_fix, &manifest.near_miss) {
            let message = format!("with `near_miss`, the planted bug `{}` needs a `fix`", bug.code);
            return Err(ManifestError::at(&part.id, message));
        }
        let own = part.fault.iter().map(|bug| bug.fix.as_ref().map(|fix| fix.get_ref().clone()));
        fixes.insert(part.id.get_ref().clone(), own.collect());
    }
    Ok(NearMissSettings { share: manifest.near_miss.as_ref().map(|share| *share.get_ref()), fixes })
}
