//! All that differs between Linux, macOS and Windows. Only Linux has a sandbox.

mod confinement;
#[cfg(target_os = "linux")]
mod linux;
mod loader;
#[cfg(target_os = "macos")]
mod macos;
mod process;
#[cfg(target_os = "linux")]
mod seccomp;
mod shell;
mod source_name;
mod starting;
#[cfg(target_os = "linux")]
mod system_calls;
#[cfg(target_os = "linux")]
mod threads;
mod toolchain;
mod users;
#[cfg(target_os = "linux")]
mod vfork;

pub use confinement::{Confinement, Role};
pub use process::{Child, Death, Pipes, blockedness, death, gaps, kill};
pub use shell::shell_word;
pub use toolchain::{LINKER_CURE, Linker, link_flags, linker, program_environment, shares_std};
pub use users::{User, create_private_folder, give, sandbox_user, user_id};

pub(crate) use confinement::MOST_THREADS;
pub(crate) use loader::shared_libraries;
pub(crate) use process::{
    exit_code, has_low_file_size_limit, peak_memory, preload, refuses_renames_between_folders, spawn, status,
    thread_count, wrote_too_large_a_file,
};
pub(crate) use source_name::source_name;
pub(crate) use starting::output;
pub(crate) use toolchain::RUST_CURE;
