//! The buffers of vectors. They are blocks of C's allocator, so that C can free one.

use crate::format::{write_decimal, write_text};
use crate::libc;
use crate::process::{errors, fail};

const CACHE_LINE: usize = 64;

/// A buffer of zeros that is larger may be used only here and there, so its pages are left untouched.
const MOST_CLEARED: usize = 1 << 20;

/// A long buffer starts on a cache line, so that no vector straddles two.
fn alloc(count: usize, stride: usize, is_zeroed: bool, site: Address) -> Address {
    let bytes = count.saturating_mul(stride).max(1);
    if bytes > isize::MAX as usize {
        fail(site, b"capacity overflow", 0, 0, 0);
    }
    let is_aligned = bytes >= 32 * CACHE_LINE && (bytes <= MOST_CLEARED || !is_zeroed);
    let block = match (is_aligned, is_zeroed) {
        (true, _) => libc::aligned_alloc(CACHE_LINE, bytes.div_ceil(CACHE_LINE) * CACHE_LINE),
        (false, true) => libc::calloc(1, bytes),
        (false, false) => libc::malloc(bytes),
    };
    if block as usize == 0 {
        let stream = errors();
        write_text(stream, b"memory allocation of ");
        write_decimal(stream, bytes as u64, false);
        write_text(stream, b" bytes failed\n");
        libc::abort();
    }
    if is_aligned && is_zeroed {
        libc::memset(block, 0, bytes);
    }
    block
}

fn free(buffer: Address) {
    libc::free(buffer);
}
