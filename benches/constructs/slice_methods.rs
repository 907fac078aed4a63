//! `fill`, `copy_from_slice`, `reverse` and `swap`.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], out: &mut [u32]) -> u32 {
    let (front, back) = out.split_at_mut(1000);
    front.fill(a[7]);
    back.copy_from_slice(&a[1000..]);
    out.reverse();
    for i in 0..500 {
        out.swap(i, a[i] as usize % 4096);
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
    for _ in 0..black_box(120000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &mut out) as u64;
    }
    println!("{digest}");
}
