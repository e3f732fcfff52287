fn main() -> std::process::ExitCode {
    bridge::run()
}
