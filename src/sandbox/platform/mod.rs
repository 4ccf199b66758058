//! All that differs between Linux, macOS and Windows. Only Linux has a sandbox.

mod confinement;
#[cfg(target_os = "linux")]
mod linux;
mod process;
#[cfg(target_os = "linux")]
mod seccomp;
mod spelling;
#[cfg(target_os = "linux")]
mod system_calls;
mod toolchain;
mod usage;
mod users;
#[cfg(target_os = "linux")]
mod vfork;

pub use confinement::{Confinement, MOST_PROGRAMS, MOST_THREADS, MayStart, Role};
pub use process::{
    Child, Death, Pipes, death, exit_code, gaps, has_low_file_size_limit, kill, kill_group, output, preload,
    refuses_renames_between_folders, spawn, start_in_own_group, wrote_too_large_a_file,
};
pub use spelling::{shell_word, source_name};
pub use toolchain::{
    LINKER_CURE, Linker, RUST_CURE, link_flags, linker, program_environment, shared_libraries, shares_std,
};
pub use usage::{blockedness, cpu_of_ended_children, family, peak_memory, status, thread_count};
pub use users::{User, create_private_folder, give, sandbox_user, user_id};
