//! The position at which a patch differs least from an image.

use std::hint::black_box;

#[inline(never)]
pub fn best_match(image: &[u8], width: usize, height: usize, patch: &[u8], side: usize) -> (usize, usize) {
    let (mut least, mut best) = (u32::MAX, (0, 0));
    for y in 0..=height - side {
        for x in 0..=width - side {
            let mut difference = 0u32;
            for v in 0..side {
                for u in 0..side {
                    difference += image[(y + v) * width + x + u].abs_diff(patch[v * side + u]) as u32;
                }
            }
            if difference < least {
                least = difference;
                best = (x, y);
            }
        }
    }
    best
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<u8> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = (random(&mut seed) >> 4) as u8;
    }
    values
}

fn main() {
    let (width, height, side): (usize, usize, usize) = (black_box(640), black_box(480), black_box(12));
    let image = noise(width * height, 1);
    for seed in 0..12 {
        println!("{:?}", best_match(&image, width, height, &noise(side * side, seed), side));
    }
}
