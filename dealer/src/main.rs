fn main() -> std::process::ExitCode {
    dealer::main()
}
