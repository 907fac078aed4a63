//! The product of a triangular matrix with a full one, in place.

use std::hint::black_box;

#[inline(never)]
pub fn trmm(m: usize, n: usize, alpha: f64, a: &[f64], b: &mut [f64]) {
    for i in 0..m {
        for j in 0..n {
            for k in i + 1..m {
                b[i * n + j] += a[k * m + i] * b[k * n + j];
            }
            b[i * n + j] *= alpha;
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
    let (m, n): (usize, usize) = (black_box(700), black_box(810));
    let (a, mut b) = (noise(m * m, 1), noise(m * n, 2));
    trmm(m, n, 0.3, &a, &mut b);
    println!("{:x}", digest(&b));
}
