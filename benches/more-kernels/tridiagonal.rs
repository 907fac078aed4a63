//! Forward and backward sweeps along each row and each column of a grid.

use std::hint::black_box;

#[inline(never)]
pub fn sweep(n: usize, a: f64, u: &mut [f64], p: &mut [f64]) {
    for i in 0..n {
        p[i * n] = 0.0;
        for j in 1..n {
            p[i * n + j] = (u[i * n + j] - a * p[i * n + j - 1]) / (2.0 + a);
        }
    }
    for j in 0..n {
        for i in (0..n - 1).rev() {
            u[i * n + j] = p[i * n + j] + a * u[(i + 1) * n + j];
        }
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
    let n: usize = black_box(300);
    let (mut u, mut p) = (noise(n * n, 1), vec![0.0; n * n]);
    for _ in 0..500 {
        sweep(n, black_box(0.6), &mut u, &mut p);
    }
    println!("{:x}", digest(&u));
}
