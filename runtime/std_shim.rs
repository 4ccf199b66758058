//! The crate that student code knows as `std`: the real one, but for input, exit and sleep.

#[path = "std_instances.rs"]
mod instances;

pub use ::std::*;

pub mod io {
    pub use ::kata::console::{Stdin, StdinLock, stdin};
    pub use ::std::io::*;
}

pub mod process {
    pub use ::kata::probe::exit;
    pub use ::std::process::*;
}

pub mod thread {
    pub use ::kata::probe::sleep;
    pub use ::std::thread::*;
}
