//! A matrix product on nested vectors, with the sum in the middle loop.

use std::hint::black_box;

#[inline(never)]
pub fn gemm(alpha: f32, a: &[Vec<f32>], b: &[Vec<f32>], c: &mut [Vec<f32>]) {
    let (depth, columns) = (b.len(), b[0].len());
    for i in 0..c.len() {
        for k in 0..depth {
            let scaled = alpha * a[i][k];
            for j in 0..columns {
                c[i][j] += scaled * b[k][j];
            }
        }
    }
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

fn digest(values: &[f32]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v.to_bits() as u64))
}

fn main() {
    let n: usize = black_box(600);
    let mut a = vec![vec![0.0f32; n]; n];
    for i in 0..n {
        a[i] = noise(n, i as u32);
    }
    let (b, mut c) = (a.clone(), a.clone());
    for _ in 0..12 {
        gemm(0.01, &a, &b, &mut c);
    }
    println!("{:x}", digest(&c[n / 2]) ^ digest(&c[n - 1]));
}
