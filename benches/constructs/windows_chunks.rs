//! `windows`, `chunks` and `chunks_exact`.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32], out: &mut [u32]) -> u32 {
    for (o, w) in out.iter_mut().zip(a.windows(3)) {
        *o = w[0] + 2 * w[1] + w[2];
    }
    for (o, c) in out.chunks_exact_mut(2).zip(a.chunks_exact(4)) {
        o[0] ^= c[0] + c[3];
        o[1] ^= c[1] + c[2];
    }
    out.chunks(100).map(|c| c.iter().fold(0, |m, &x| x.max(m))).fold(0, |all, m| all ^ m)
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }
    let mut out = vec![1u32; data.len()];
    let mut digest = 0u64;
    for _ in 0..black_box(40000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data), &mut out) as u64;
    }
    println!("{digest}");
}
