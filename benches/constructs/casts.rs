//! Saturating casts between floats and integers.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], out: &mut [u32]) -> u32 {
    for (o, &x) in out.iter_mut().zip(a) {
        let f = x as i32 as f32 * 1e-4 - 99.0;
        *o = (f as u8) as u32 + (f as i32) as u32 + (f64::from(f) as usize) as u32;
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
    for _ in 0..black_box(8000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &mut out) as u64;
    }
    println!("{digest}");
}
