//! `rev`, `step_by`, `skip`, `take` and `enumerate` in several orders.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], out: &mut [u32]) -> u32 {
    for (o, x) in out.iter_mut().zip(a.iter().rev()) {
        *o ^= x;
    }
    for (i, o) in out.iter_mut().enumerate().skip(3).step_by(2) {
        *o += i as u32;
    }
    for i in (1..=a.len() - 1).rev().take(2000) {
        out[i] += a[i - 1];
    }
    out[77]
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }
    let mut out = vec![1u32; data.len()];
    let mut digest = 0u64;
    for _ in 0..black_box(60000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &mut out) as u64;
    }
    println!("{digest}");
}
