fn main() -> std::process::ExitCode {
    infragate::run()
}
