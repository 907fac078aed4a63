//! The correlation of two signals at each lag, with a test for the overlap.

use std::hint::black_box;

#[inline(never)]
pub fn correlate(x: &[f32], y: &[f32], reach: i32, out: &mut [f32]) {
    let n = x.len() as i32;
    for lag in -reach..=reach {
        let mut sum = 0.0;
        for i in 0..n {
            let j = i + lag;
            if j >= 0 && j < n {
                sum += x[i as usize] * y[j as usize];
            }
        }
        out[(lag + reach) as usize] = sum;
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
    let (n, reach): (usize, i32) = (black_box(6000), black_box(200));
    let (x, y, mut out) = (noise(n, 1), noise(n, 2), vec![0.0; 2 * reach as usize + 1]);
    for _ in 0..130 {
        correlate(&x, &y, reach, &mut out);
    }
    println!("{:x}", digest(&out));
}
