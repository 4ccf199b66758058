//! The `kata` program. Its commands are in the library, so that the library need not make its insides public.

fn main() -> std::process::ExitCode {
    kata::internals::run_command_line()
}
