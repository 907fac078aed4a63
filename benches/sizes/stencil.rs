//! The mean of four neighbours on a square grid.

use std::hint::black_box;

const SIZE: usize = 50;

#[inline(never)]
pub fn smooth(n: usize, old: &[f64], new: &mut [f64]) {
    for i in 1..n - 1 {
        for j in 1..n - 1 {
            new[i * n + j] =
                0.25 * (old[(i - 1) * n + j] + old[(i + 1) * n + j] + old[i * n + j - 1] + old[i * n + j + 1]);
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
    let n = black_box(SIZE);
    let (old, mut new) = (noise(n * n, 1), vec![0.0; n * n]);
    for _ in 0..150_000_000 / (n * n) {
        smooth(n, &old, &mut new);
    }
    println!("{:x}", digest(&new));
}
