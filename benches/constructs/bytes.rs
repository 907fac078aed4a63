//! Numbers to and from bytes.

use std::hint::black_box;

#[inline(never)]
fn work(bytes: &mut [u8]) -> u32 {
    let mut total = 0u32;
    for c in bytes.chunks_exact_mut(4) {
        total = total.wrapping_add(u32::from_be_bytes([c[0], c[1], c[2], c[3]])) ^ 9;
        c.copy_from_slice(&total.to_le_bytes());
    }
    total
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }
    let mut bytes = vec![data[9] as u8; 4 * data.len()];
    let mut digest = 0u64;
    for _ in 0..black_box(40000) {
        digest = digest.rotate_left(3) ^ work(&mut bytes) as u64;
    }
    println!("{digest}");
}
