//! Hands a fuzzing test to libFuzzer, which steers by coverage. Only `scripts/fuzz` builds this.

use std::ffi::{CString, c_char, c_int};
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use parking_lot::Mutex;

type Callback = extern "C" fn(*const u8, usize) -> c_int;
type Reader = &'static dyn Fn(&[u8]) -> bool;

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(count: *mut c_int, arguments: *mut *const *const c_char, callback: Callback) -> c_int;
}

thread_local! {
    static READER: std::cell::Cell<Option<Reader>> = const { std::cell::Cell::new(None) };
}
static LAST_PANIC_AT: Mutex<String> = Mutex::new(String::new());

fn folder() -> PathBuf {
    std::env::var_os("FUZZ_FOLDER").expect("scripts/fuzz sets it").into()
}

/// A panic is kept under its place in the code, and the search goes on, so that one run finds them all.
extern "C" fn try_input(start: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer lends this many bytes for the call.
    let input = unsafe { std::slice::from_raw_parts(start, length) };
    let read = READER.get().unwrap();
    if catch_unwind(AssertUnwindSafe(|| read(input))).is_err() {
        let find = folder().join("finds").join(LAST_PANIC_AT.lock().replace(['/', ':'], "-"));
        if find.metadata().map_or(true, |earlier| earlier.len() > length as u64) {
            std::fs::write(find, input).unwrap();
        }
    }
    0
}

/// libFuzzer ends the process when its time is up.
pub fn run(seeds: &[&str], seconds: u64, read: &dyn Fn(&[u8]) -> bool) {
    let corpus = folder().join("corpus");
    let finds = folder().join("finds");
    for made in [&corpus, &finds] {
        std::fs::create_dir_all(made).unwrap();
    }
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
    panic::set_hook(Box::new(|panic| *LAST_PANIC_AT.lock() = panic.location().unwrap().to_string()));
    // SAFETY: the reader is only called within the driver, below.
    READER.set(Some(unsafe { std::mem::transmute::<&dyn Fn(&[u8]) -> bool, Reader>(read) }));

    let arguments = [
        "fuzz".to_owned(),
        format!("-max_total_time={seconds}"),
        "-timeout=20".to_owned(),
        "-print_final_stats=1".to_owned(),
        format!("-artifact_prefix={}/", finds.display()),
        corpus.display().to_string(),
    ];
    let arguments = arguments.map(|argument| CString::new(argument).unwrap());
    let pointers: Vec<*const c_char> = arguments.iter().map(|argument| argument.as_ptr()).collect();
    // SAFETY: the arguments outlive the call.
    unsafe { LLVMFuzzerRunDriver(&mut (pointers.len() as c_int), &mut pointers.as_ptr(), try_input) };
}
