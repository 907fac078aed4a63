//! An exit on a counter is tested at the two ends of a strip. It must be seen in every lane, and where the counter wraps.

use std::hint::black_box;

#[inline(never)]
fn run_length(bytes: &[u8], limit: u32) -> usize {
    for at in 0..bytes.len() {
        if bytes[at] == 0 {
            return at + 1000;
        }
        if at >= limit as usize {
            return at;
        }
    }
    2000
}

#[inline(never)]
fn with_wrapping_count(bytes: &[u8], start: u16, limit: u16) -> usize {
    let mut count = start;
    for at in 0..bytes.len() {
        if count < limit {
            return at;
        }
        if bytes[at] == 0 {
            return at + 1000;
        }
        count = count.wrapping_add(1);
    }
    2000
}

fn main() {
    let bytes = vec![1; black_box(300)];
    for limit in 0..200 {
        println!(
            "{} {}",
            run_length(&bytes, black_box(limit)),
            with_wrapping_count(&bytes, u16::MAX - limit as u16, black_box(1))
        );
    }
}
