//! Saturating, rotating and counting methods.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], out: &mut [u32]) -> u32 {
    for (o, &x) in out.iter_mut().zip(a) {
        let narrow = (x as u8).saturating_add(*o as u8) as u32 + (x as i16).saturating_sub(*o as i16) as u32;
        *o = narrow ^ x.rotate_left(5).abs_diff(*o).clamp(9, 1 << 30) ^ x.count_ones().pow(2);
    }
    out[9]
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }
    let mut out = vec![1u32; data.len()];
    let mut digest = 0u64;
    for _ in 0..black_box(25000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &mut out) as u64;
    }
    println!("{digest}");
}
