//! A recursive filter on each of many channels.

use std::hint::black_box;

#[inline(never)]
pub fn filter(samples: &mut [f32], channels: usize, frames: usize, k: &[f32; 5]) {
    for channel in 0..channels {
        let (mut z1, mut z2) = (0.0, 0.0);
        for t in 0..frames {
            let x = samples[channel * frames + t];
            let y = k[0] * x + z1;
            z1 = k[1] * x - k[3] * y + z2;
            z2 = k[2] * x - k[4] * y;
            samples[channel * frames + t] = y;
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
    let (channels, frames): (usize, usize) = (black_box(16), black_box(9000));
    let (source, mut samples) = (noise(channels * frames, 1), vec![0.0; channels * frames]);
    for _ in 0..600 {
        samples.copy_from_slice(&source);
        filter(&mut samples, channels, frames, black_box(&[0.2, 0.4, 0.2, -0.37, 0.2]));
    }
    println!("{:x}", digest(&samples));
}
