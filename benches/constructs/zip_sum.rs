//! A dot product as a chain.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], b: &[u32]) -> u32 {
    a.iter().zip(b).map(|(x, y)| x.wrapping_mul(*y)).fold(0, u32::wrapping_add)
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(200000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &data[1..]) as u64;
    }
    println!("{digest}");
}
