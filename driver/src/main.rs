//! The `lathe` command.

/// It also replaces `malloc`, in which MLIR and LLVM spend much of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lathe::Driver::default().main()
}
