//! Panics in other crates' parsers, which must cost one file and not the program.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};

thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });

/// `None` if `work` panicked. Nothing is printed.
pub fn caught<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    EXPECTED.set(true);
    let result = panic::catch_unwind(work);
    EXPECTED.set(false);
    result.ok()
}

/// Runs `prepare` before any other panic is reported.
pub fn before_report(prepare: fn()) {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !EXPECTED.get() {
            prepare();
            report(panic);
        }
    }));
}
