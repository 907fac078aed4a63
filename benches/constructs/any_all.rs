//! Searches that may end early, and slices that are compared.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], b: &[u32]) -> u32 {
    u32::from(a.iter().any(|&x| x == 5)) + u32::from(a.windows(2).all(|w| w[0] != w[1])) + u32::from(a == b)
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }
    let copy = data.clone();
    let mut digest = 0u64;
    for _ in 0..black_box(50000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &copy) as u64;
    }
    println!("{digest}");
}
