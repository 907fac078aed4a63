//! The compiler for the array language: all of `lathe`'s commands, with one more dialect.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    lathe::Driver::new(arrays::registry()).main()
}
