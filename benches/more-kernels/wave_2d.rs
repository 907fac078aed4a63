//! A wave on a grid whose border is held at zero, with swapped buffers.

use std::hint::black_box;

#[inline(never)]
pub fn simulate(width: usize, height: usize, steps: usize, start: &[f32]) -> Vec<f32> {
    let (mut before, mut now) = (start.to_vec(), start.to_vec());
    for _ in 0..steps {
        for y in 0..height {
            for x in 0..width {
                let at = y * width + x;
                if x == 0 || y == 0 || x == width - 1 || y == height - 1 {
                    before[at] = 0.0;
                    continue;
                }
                let around = now[at - 1] + now[at + 1] + now[at - width] + now[at + width];
                before[at] = 2.0 * now[at] - before[at] + 0.2 * (around - 4.0 * now[at]);
            }
        }
        std::mem::swap(&mut before, &mut now);
    }
    now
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
    let (width, height): (usize, usize) = (black_box(420), black_box(300));
    println!("{:x}", digest(&simulate(width, height, black_box(1500), &noise(width * height, 1))));
}
