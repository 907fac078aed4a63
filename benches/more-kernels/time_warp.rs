//! Dynamic time warping of two signals, keeping one row.

use std::hint::black_box;

#[inline(never)]
pub fn warp(a: &[f32], b: &[f32], row: &mut [f32]) -> f32 {
    row.fill(f32::INFINITY);
    row[0] = 0.0;
    for &x in a {
        let mut diagonal = row[0];
        row[0] = f32::INFINITY;
        for j in 1..=b.len() {
            let above = row[j];
            row[j] = (x - b[j - 1]).abs() + diagonal.min(above).min(row[j - 1]);
            diagonal = above;
        }
    }
    row[b.len()]
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<f32> {
    let mut values = vec![0.0; len];
    for v in values.iter_mut() {
        *v = (random(&mut seed) % 2000) as f32 / 1000.0 - 1.0;
    }
    values
}

fn main() {
    let (n, m): (usize, usize) = (black_box(600), black_box(700));
    let (mut row, mut total) = (vec![0.0; m + 1], 0.0);
    for seed in 0..200 {
        total += warp(&noise(n, seed), &noise(m, seed + 9999), &mut row);
    }
    println!("{total}");
}
