//! Calls that cannot be inlined.

use std::hint::black_box;

#[inline(never)]
fn work(n: u32, calls: &mut u32) -> u64 {
    *calls += 1;
    if n < 2 {
        return u64::from(n);
    }
    work(n - 1, calls) + work(n - 2, calls)
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(60) {
        digest = digest.rotate_left(3) ^ work(black_box(28), &mut data[0]) as u64;
    }
    println!("{digest}");
}
