//! The `kata` program. Its commands are in the library, so that the library need not make its insides public.

/// Judging allocates and frees small values by the hundred thousand.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kata::run_command_line()
}
