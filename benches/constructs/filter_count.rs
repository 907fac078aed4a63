//! `filter` before `count` and `sum`.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32]) -> u64 {
    a.iter().filter(|&&x| x % 4 == 1).count() as u64
        + a.iter().filter(|&&x| x > 999).map(|&x| u64::from(x)).sum::<u64>()
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(60000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data)) as u64;
    }
    println!("{digest}");
}
