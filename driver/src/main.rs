//! The `lathe` command.

fn main() -> std::process::ExitCode {
    lathe::Driver::default().main()
}
