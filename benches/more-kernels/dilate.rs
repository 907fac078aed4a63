//! The greatest value in each square window of an image of nested vectors.

use std::hint::black_box;

#[inline(never)]
pub fn dilate(src: &[Vec<u8>], dst: &mut [Vec<u8>], radius: usize) {
    let (height, width) = (src.len(), src[0].len());
    for y in 0..height {
        for x in 0..width {
            let mut most = 0;
            for sy in y.saturating_sub(radius)..(y + radius + 1).min(height) {
                for sx in x.saturating_sub(radius)..=(x + radius).min(width - 1) {
                    if src[sy][sx] > most {
                        most = src[sy][sx];
                    }
                }
            }
            dst[y][x] = most;
        }
    }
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

fn digest(values: &[u8]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v as u64))
}

fn main() {
    let (width, height): (usize, usize) = (black_box(700), black_box(400));
    let mut src = vec![vec![0; width]; height];
    for y in 0..height {
        src[y] = noise(width, y as u32);
    }
    let mut dst = src.clone();
    for _ in 0..20 {
        dilate(&src, &mut dst, black_box(2));
    }
    println!("{:x}", digest(&dst[0]) ^ digest(&dst[height / 2]));
}
