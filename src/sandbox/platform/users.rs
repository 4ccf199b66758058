//! The users whom processes run as, and the folders that they own.

use crate::error::{Error, Result};
use std::io;
use std::path::Path;

/// Names the user whom student code runs as, for a grader that is root on a kernel without Landlock.
pub const USER_VARIABLE: &str = "KATA_SANDBOX_USER";

/// A Unix user and group.
#[derive(Clone, Copy, Debug)]
pub struct User {
    pub uid: u32,
    pub gid: u32,
}

impl User {
    /// Reads `UID:GID`.
    fn parse(text: &str) -> Option<User> {
        let (uid, gid) = text.split_once(':')?;
        Some(User { uid: uid.parse().ok()?, gid: gid.parse().ok()? })
    }

    /// Whether both are ids. The largest number is none: the kernel takes it for "leave the id as it is".
    pub(super) fn is_valid(self) -> bool {
        self.uid != u32::MAX && self.gid != u32::MAX
    }
}

/// The user that [`USER_VARIABLE`] names, if it is set.
pub fn sandbox_user() -> Result<Option<User>> {
    let Some(setting) = std::env::var_os(USER_VARIABLE) else { return Ok(None) };
    let can_change_user = user_id() == Some(0) && cfg!(target_os = "linux");
    match setting.to_str().and_then(User::parse) {
        Some(user) if can_change_user && user.uid != 0 && user.is_valid() => Ok(Some(user)),
        _ => Err(Error::Usage(format!(
            "{USER_VARIABLE} works for root on Linux only; set it to another user's UID:GID"
        ))),
    }
}

/// The id of the user whom the grader runs as. `None` on Windows.
pub fn user_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(rustix::process::geteuid().as_raw());
    #[cfg(not(unix))]
    None
}

/// Makes a user the owner of a folder.
pub fn give(folder: &Path, user: User) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::chown(folder, Some(user.uid), Some(user.gid));
    #[cfg(not(unix))]
    Err(io::Error::other(format!("can't give {} to user {}:{}", folder.display(), user.uid, user.gid)))
}

/// Makes a folder that no other user can enter, and refuses one that another user made.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        let found = folder.symlink_metadata()?;
        if Some(found.uid()) != user_id() {
            return Err(io::Error::other("it belongs to another user"));
        }
        if found.mode() & 0o077 != 0 {
            std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))?;
        }
    }
    Ok(())
}
