//! A filter of 8 taps on a short or long signal.

use std::hint::black_box;

const SIZE: usize = 50;

#[inline(never)]
pub fn filter(input: &[f32], taps: &[f32], output: &mut [f32]) {
    for i in 0..output.len() {
        let mut sum = 0.0;
        for k in 0..taps.len() {
            sum += taps[k] * input[i + k];
        }
        output[i] = sum;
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
    let n = black_box(SIZE);
    let (input, taps, mut output) = (noise(n + 8, 1), noise(black_box(8), 2), vec![0.0; n]);
    for _ in 0..20_000_000 / n {
        filter(&input, &taps, &mut output);
    }
    println!("{:x}", digest(&output));
}
