//! The buffers of vectors. They are blocks of C's allocator, so that C can free one.

use crate::format::{write_decimal, write_text};
use crate::libc;
use crate::process::{errors, fail};

fn alloc(count: usize, stride: usize, is_zeroed: bool, site: Address) -> Address {
    let bytes = count.saturating_mul(stride).max(1);
    if bytes > isize::MAX as usize {
        fail(site, b"capacity overflow", 0, 0, 0);
    }
    let block = if is_zeroed { libc::calloc(1, bytes) } else { libc::malloc(bytes) };
    if block as usize == 0 {
        let stream = errors();
        write_text(stream, b"memory allocation of ");
        write_decimal(stream, bytes as u64, false);
        write_text(stream, b" bytes failed\n");
        libc::abort();
    }
    block
}

fn free(buffer: Address) {
    libc::free(buffer);
}
