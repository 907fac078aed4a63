//! A low-pass filter that keeps every third output, through windows.

use std::hint::black_box;

#[inline(never)]
pub fn decimate(input: &[f32], taps: &[f32], output: &mut [f32]) {
    for (out, window) in output.iter_mut().zip(input.windows(taps.len()).step_by(3)) {
        *out = window.iter().zip(taps.iter().rev()).fold(0.0, |sum, (x, tap)| sum + x * tap);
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
    let (input, taps) = (noise(black_box(60_000), 1), noise(black_box(47), 2));
    let mut output = vec![0.0; input.len() / 3];
    for _ in 0..500 {
        decimate(&input, &taps, &mut output);
    }
    println!("{:x}", digest(&output));
}
