//! The product's tests, through the real binary. They are one program, so that they link once.

mod architecture;
mod as_cargo;
mod authoring;
mod authors_errors;
mod browser;
mod cache;
mod cargo_property;
mod ci_formats;
mod class;
mod class_alike;
mod class_folder;
mod class_handins;
mod class_marking;
mod class_page;
mod class_platforms;
mod class_property;
mod class_repositories;
mod class_rounds;
mod class_sheets;
#[cfg(target_os = "linux")]
mod class_stopped;
mod class_term;
mod clone;
mod compare;
mod compile_errors;
mod compiler_advice;
mod course_files;
mod default_course;
mod desk;
mod editor;
mod export;
mod export_update;
mod fairness;
mod finishing;
mod forms;
mod guide;
mod import;
mod imported;
mod instructor_tests;
mod katas;
mod layouts;
mod lints;
mod misbehaviour;
mod near_misses;
mod ordinary_tests;
mod own_work;
mod package_commands;
mod package_handins;
mod package_parts;
#[cfg(target_os = "linux")]
mod package_sandbox;
mod panics;
mod partial_credit;
mod planted;
mod prints;
#[cfg(target_os = "linux")]
mod ready_binary;
mod released;
mod repairs;
mod reports;
mod rules;
#[cfg(target_os = "linux")]
mod sandbox;
mod saved_files;
mod secrets;
mod shortcuts;
mod student;
mod support;
#[cfg(target_os = "linux")]
mod toolchains;
mod trace;
mod true_errors;
mod usage;
#[cfg(unix)]
mod watch;
mod whole_programs;
