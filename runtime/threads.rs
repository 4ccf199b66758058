//! Tells the grader when a test starts a thread. The result of such a test may differ from run to run.

use crate::link;
use crate::wire::Event;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static IS_AWAITED: AtomicBool = AtomicBool::new(false);

/// The next thread that is started is reported.
pub(crate) fn await_one() {
    IS_AWAITED.store(true, SeqCst);
    // Only glibc lets us see it happen, so with another C library every test counts as one that starts threads.
    if cfg!(all(target_os = "linux", not(target_env = "gnu"))) {
        report();
    }
}

pub(crate) fn stop_waiting() {
    IS_AWAITED.store(false, SeqCst);
}

fn report() {
    if IS_AWAITED.swap(false, SeqCst) {
        link::send_without_flushing(&Event::StartsThread);
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::{c_char, c_int, c_void};

    type Pointer = *mut c_void;
    type Create = unsafe extern "C" fn(Pointer, Pointer, Pointer, Pointer) -> c_int;

    /// Has `dlsym` look in the libraries that come after the program.
    const RTLD_NEXT: Pointer = std::ptr::without_provenance_mut(usize::MAX);
    const ENOSYS: c_int = 38;

    unsafe extern "C" {
        fn dlsym(library: Pointer, name: *const c_char) -> Pointer;
    }

    /// A program may replace this function of libc. This one reports the thread, and then calls the real one.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn pthread_create(id: Pointer, how: Pointer, start: Pointer, with: Pointer) -> c_int {
        super::report();
        // SAFETY: the name ends in a zero. The function that has it takes four pointers, which are the caller's own.
        unsafe {
            let real = dlsym(RTLD_NEXT, c"pthread_create".as_ptr());
            std::mem::transmute::<Pointer, Option<Create>>(real)
                .map_or(ENOSYS, |real| real(id, how, start, with))
        }
    }
}
