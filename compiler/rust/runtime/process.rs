//! How a program starts and ends: its streams, panics and stack overflow. The messages are those of Rust's runtime.
//!
//! This runs once at most, so the pipeline has LLVM compile it without optimisation.

use crate::format::{write_decimal, write_text};
use crate::libc;

pub fn output() -> Address {
    (symbol!("stdout") as &[Address; 1])[0]
}

/// Standard error, once all earlier output is written.
#[inline(never)]
pub fn errors() -> Address {
    libc::fflush(output());
    (symbol!("stderr") as &[Address; 1])[0]
}

/// The handler of a stack overflow needs a stack of its own, which C's `main` sets aside.
fn start(spare_stack: Address, len: usize) {
    libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    libc::sigaltstack(&[spare_stack as usize, 0, len], 0);
    let mut action: libc::Action = [0; libc::ACTION_FLAGS + 2];
    action[0] = symbol!("lathe.rt.on_fault") as usize;
    action[libc::ACTION_FLAGS] = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
    libc::sigaction(libc::SIGSEGV, &action, 0);
}

fn finish() {
    if libc::fflush(output()) != 0 {
        fail_to_print();
    }
}

/// Reports a stack overflow. After any other fault it returns, and the fault happens again without a handler.
fn on_fault(_signal: i32, info: &[usize; 4]) {
    // The environment is at the top of the stack.
    let depth = (symbol!("environ") as &[usize; 1])[0].wrapping_sub(info[libc::FAULT_ADDRESS]);
    let mut limits = [0; 2];
    libc::getrlimit(libc::RLIMIT_STACK, &mut limits);
    let stream = errors();
    if depth / 2 < limits[0] {
        write_thread(stream);
        write_text(stream, b") has overflowed its stack\nfatal runtime error: stack overflow, aborting\n");
        libc::abort();
    }
}

fn write_thread(stream: Address) {
    write_text(stream, b"\nthread 'main' (");
    write_decimal(stream, libc::gettid() as u64, false);
}

/// Writes the first line of a panic. A site is a line, a column, and the distance from itself to its file's name.
#[inline(never)]
fn begin_panic(site: Address) -> Address {
    let (stream, record) = (errors(), site as &[i32; 3]);
    write_thread(stream);
    write_text(stream, b") panicked at ");
    libc::fputs((site as usize).wrapping_add(record[2] as usize) as Address, stream);
    for &number in &record[..2] {
        write_text(stream, b":");
        write_decimal(stream, number as u64, false);
    }
    write_text(stream, b":\n");
    stream
}

fn end_panic() -> ! {
    write_text(errors(), b"\n");
    libc::exit(101)
}

/// Panics with a message in which the first three `{}` stand for numbers, and `{{` for `{`.
#[inline(never)]
pub fn fail(site: Address, mut message: &[u8], mut first: usize, mut second: usize, third: usize) -> ! {
    let (stream, mut at) = (begin_panic(site), 1);
    while at < message.len() {
        let is_number = message[at] == b'}';
        if message[at - 1] == b'{' && (is_number || message[at] == b'{') {
            write_text(stream, &message[..at - is_number as usize]);
            if is_number {
                write_decimal(stream, first as u64, false);
                (first, second) = (second, third);
            }
            (message, at) = (&message[at + 1..], 0);
        }
        at += 1;
    }
    write_text(stream, message);
    end_panic()
}

fn fail_bounds(site: Address, index: usize, len: usize) -> ! {
    fail(site, b"index out of bounds: the len is {} but the index is {}", len, index, 0)
}

fn fail_slice(site: Address, start: usize, end: usize, len: usize) -> ! {
    if start > len {
        fail(site, b"range start index {} out of range for slice of length {}", start, len, 0)
    } else if end > len {
        fail(site, b"range end index {} out of range for slice of length {}", end, len, 0)
    } else {
        fail(site, b"slice index starts at {} but ends at {}", start, end, 0)
    }
}

/// Under rustc this is a panic inside the standard library.
#[inline(never)]
pub fn fail_to_print() -> ! {
    let (code, stream) = ((libc::__errno_location() as &[i32; 1])[0], errors());
    write_thread(stream);
    write_text(stream, b") panicked at library/std/src/io/stdio.rs:\nfailed printing to stdout: ");
    libc::fputs(libc::strerror(code), stream);
    write_text(stream, b" (os error ");
    write_decimal(stream, code as u64, false);
    write_text(stream, b")");
    end_panic()
}
