//! The product of a transposed matrix with the product of the matrix and a vector.

use std::hint::black_box;

#[inline(never)]
pub fn atax(rows: usize, columns: usize, a: &[f64], x: &[f64], y: &mut [f64]) {
    y.fill(0.0);
    let mut i = 0;
    while i < rows {
        let row = &a[i * columns..][..columns];
        let mut dot = 0.0;
        for j in 0..columns {
            dot += row[j] * x[j];
        }
        for j in 0..columns {
            y[j] += row[j] * dot;
        }
        i += 1;
    }
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<f64> {
    let mut values = vec![0.0; len];
    for v in values.iter_mut() {
        *v = (random(&mut seed) % 2000) as f64 / 1000.0 - 1.0;
    }
    values
}

fn digest(values: &[f64]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v.to_bits()))
}

fn main() {
    let (rows, columns): (usize, usize) = (black_box(390), black_box(410));
    let (a, x, mut y) = (noise(rows * columns, 1), noise(columns, 2), vec![0.0; columns]);
    for _ in 0..1800 {
        atax(rows, columns, &a, &x, &mut y);
    }
    println!("{:x}", digest(&y));
}
