//! A dense layer on a batch: dot products of row slices, through iterators.

use std::hint::black_box;

#[inline(never)]
pub fn dense(inputs: &[f32], weights: &[f32], bias: &[f32], width: usize, outputs: &mut [f32]) {
    for (input, output) in inputs.chunks_exact(width).zip(outputs.chunks_exact_mut(bias.len())) {
        for (unit, out) in output.iter_mut().enumerate() {
            let row = &weights[unit * width..(unit + 1) * width];
            let sum: f32 = row.iter().zip(input).map(|(w, x)| w * x).sum();
            *out = (sum + bias[unit]).max(0.0);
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
    let (batch, width, units): (usize, usize, usize) = (black_box(128), black_box(400), black_box(250));
    let (inputs, weights, bias) = (noise(batch * width, 1), noise(units * width, 2), noise(units, 3));
    let mut outputs = vec![0.0; batch * units];
    for _ in 0..30 {
        dense(&inputs, &weights, &bias, width, &mut outputs);
    }
    println!("{:x}", digest(&outputs));
}
