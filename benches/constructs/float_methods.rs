//! Rounding, roots and the maths library.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32]) -> f64 {
    a.iter()
        .map(|&x| {
            let f = f64::from(x) * 1e-6;
            f.sqrt().max(1.0) + f.floor() + f.powi(3) + (-f).exp()
        })
        .sum()
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(3000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data)) as u64;
    }
    println!("{digest}");
}
