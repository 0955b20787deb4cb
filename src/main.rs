//! The `fliplog` program.

fn main() -> std::process::ExitCode {
    fliplog::main()
}
