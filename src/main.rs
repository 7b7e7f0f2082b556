//! The `banditsim` command, whose code is in the library's `cli` module.

fn main() -> std::process::ExitCode {
    banditsim::main(std::env::args_os()).into()
}
