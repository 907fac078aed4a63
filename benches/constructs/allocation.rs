//! Short vectors that are made, cloned and dropped.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32]) -> u32 {
    let mut grid = vec![vec![0u32; 9]; a[3] as usize % 4 + 6];
    grid[2] = a[..20].to_vec();
    let copy = black_box(&grid).clone();
    copy[2][5] + black_box(&vec![7; a[5] as usize % 64 + 1])[0]
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(500000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data)) as u64;
    }
    println!("{digest}");
}
