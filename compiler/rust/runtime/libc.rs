//! What the runtime takes from the C library. The numbers are those of Linux on all three targets.

pub const WORD_BYTES: usize = usize::BITS as usize / 8;

pub const SIGSEGV: i32 = 11;
pub const SIGPIPE: i32 = 13;
pub const SIG_IGN: usize = 1;
pub const SA_SIGINFO: usize = 4;
pub const SA_ONSTACK: usize = 0x0800_0000;
pub const SA_RESETHAND: usize = 0x8000_0000;
pub const RLIMIT_STACK: i32 = 3;

/// The word of a `struct sigaction` that holds its flags. The handler and a mask of 128 bytes come before.
pub const ACTION_FLAGS: usize = 1 + 128 / WORD_BYTES;
pub type Action = [usize; ACTION_FLAGS + 2];

/// The word of a `siginfo_t` that holds the address of a fault. Three `int`s come before.
pub const FAULT_ADDRESS: usize = 12usize.div_ceil(WORD_BYTES);

pub fn abort() -> !;
pub fn aligned_alloc(align: usize, size: usize) -> Address;
pub fn calloc(count: usize, size: usize) -> Address;
pub fn exit(code: i32) -> !;
pub fn fflush(stream: Address) -> i32;
pub fn fputs(text: Address, stream: Address) -> i32;
pub fn free(block: Address);
/// A slice is a pointer and a length, which here is the size of one item.
pub fn fwrite(item: &[u8], count: usize, stream: Address) -> usize;
pub fn getrlimit(resource: i32, limits: &mut [usize; 2]) -> i32;
pub fn gettid() -> i32;
pub fn malloc(size: usize) -> Address;
pub fn memset(start: Address, byte: i32, len: usize) -> Address;
pub fn sigaction(signal: i32, action: &Action, previous: usize) -> i32;
pub fn sigaltstack(stack: &[usize; 3], previous: usize) -> i32;
pub fn signal(signal: i32, handler: usize) -> usize;
pub fn strerror(code: i32) -> Address;
pub fn __errno_location() -> Address;
