fn main() -> std::process::ExitCode {
    banditsim::main()
}
