//! Cholesky factorisation in place, row by row.

use std::hint::black_box;

#[inline(never)]
pub fn cholesky(n: usize, a: &mut [f64]) {
    for i in 0..n {
        for j in 0..i {
            for k in 0..j {
                a[i * n + j] -= a[i * n + k] * a[j * n + k];
            }
            a[i * n + j] /= a[j * n + j];
        }
        for k in 0..i {
            a[i * n + i] -= a[i * n + k] * a[i * n + k];
        }
        a[i * n + i] = a[i * n + i].sqrt();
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
    let n: usize = black_box(1100);
    let mut a = noise(n * n, 5);
    for i in 0..n {
        a[i * n + i] = n as f64;
    }
    cholesky(n, &mut a);
    println!("{:x}", digest(&a));
}
