fn main() -> std::process::ExitCode {
    crossexam::run()
}
