//! Gives each point the number of its nearest centre.

use std::hint::black_box;

#[inline(never)]
pub fn assign(points: &[f32], centres: &[f32], dimensions: usize, labels: &mut [u32]) {
    for p in 0..labels.len() {
        let (mut least, mut nearest) = (f32::MAX, 0);
        for c in 0..centres.len() / dimensions {
            let mut distance = 0.0;
            for d in 0..dimensions {
                let gap = points[p * dimensions + d] - centres[c * dimensions + d];
                distance += gap * gap;
            }
            if distance < least {
                (least, nearest) = (distance, c as u32);
            }
        }
        labels[p] = nearest;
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

fn digest(values: &[u32]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v as u64))
}

fn main() {
    let (count, dimensions): (usize, usize) = (black_box(8000), black_box(20));
    let (points, centres) = (noise(count * dimensions, 1), noise(black_box(48) * dimensions, 2));
    let mut labels = vec![0; count];
    for _ in 0..60 {
        assign(&points, &centres, dimensions, &mut labels);
    }
    println!("{:x}", digest(&labels));
}
