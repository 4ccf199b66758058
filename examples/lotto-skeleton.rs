//! Lets cargo and clippy check the skeleton. It is unfinished, so some of its names are not used yet.

#![allow(dead_code, unused_imports, unused_variables)]

include!("../skeleton/lotto/main.rs");
