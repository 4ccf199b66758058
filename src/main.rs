mod cli;

use kata::error::Error;
use std::process::ExitCode;

/// Judging allocates and frees small values by the hundred thousand.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| ()));
    }
    let run = std::thread::Builder::new().stack_size(kata::pipeline::STACK_BYTES).spawn(cli::run);
    match run.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| Err(Error::bug())) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            cli::output::complain(&error);
            ExitCode::from(error.exit_code())
        }
    }
}
