//! The best local alignment score, with a flat table.

use std::hint::black_box;

#[inline(never)]
pub fn align(a: &[u8], b: &[u8], table: &mut [i32]) -> i32 {
    let width = b.len() + 1;
    let mut best = 0;
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let pair = if a[i - 1] == b[j - 1] { 3 } else { -2 };
            let diagonal = table[(i - 1) * width + j - 1] + pair;
            let gap = table[(i - 1) * width + j].max(table[i * width + j - 1]) - 2;
            let score = diagonal.max(gap).max(0);
            table[i * width + j] = score;
            best = best.max(score);
        }
    }
    best
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<u8> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = (random(&mut seed) >> 9) as u8 % 4;
    }
    values
}

fn main() {
    let (n, m): (usize, usize) = (black_box(500), black_box(460));
    let (mut table, mut total) = (vec![0; (n + 1) * (m + 1)], 0);
    for seed in 0..700 {
        total += align(&noise(n, seed), &noise(m, seed + 9999), &mut table);
    }
    println!("{total}");
}
