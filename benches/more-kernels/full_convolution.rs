//! The product of two polynomials, summed into the result.

use std::hint::black_box;

#[inline(never)]
pub fn convolve(a: &[f64], b: &[f64], product: &mut [f64]) {
    product.fill(0.0);
    for i in 0..a.len() {
        for j in 0..b.len() {
            product[i + j] += a[i] * b[j];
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
    let (a, b) = (noise(black_box(3000), 1), noise(black_box(700), 2));
    let mut product = vec![0.0; a.len() + b.len() - 1];
    for _ in 0..500 {
        convolve(&a, &b, &mut product);
    }
    println!("{:x}", digest(&product));
}
