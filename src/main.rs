//! The `crossexam` command. lib.rs has the map of the code.

fn main() -> std::process::ExitCode {
    crossexam::run()
}
