//! A separable filter on interleaved channels, with clamped borders.

use std::hint::black_box;

#[inline(never)]
pub fn smooth(src: &[u8], middle: &mut [f32], dst: &mut [u8], width: usize, height: usize, taps: &[f32]) {
    let radius = taps.len() / 2;
    for y in 0..height {
        for x in 0..width {
            for c in 0..3 {
                let mut sum = 0.0;
                for (t, &tap) in taps.iter().enumerate() {
                    let sx = (x + t).saturating_sub(radius).min(width - 1);
                    sum += tap * src[(y * width + sx) * 3 + c] as f32;
                }
                middle[(y * width + x) * 3 + c] = sum;
            }
        }
    }
    for y in 0..height {
        for x in 0..width * 3 {
            let mut sum = 0.0;
            for (t, &tap) in taps.iter().enumerate() {
                let sy = (y + t).saturating_sub(radius).min(height - 1);
                sum += tap * middle[sy * width * 3 + x];
            }
            dst[y * width * 3 + x] = sum.round() as u8;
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
    let (width, height): (usize, usize) = (black_box(640), black_box(400));
    let taps = vec![1.0 / 11.0; black_box(11)];
    let (src, mut middle, mut dst) =
        (noise(width * height * 3, 1), vec![0.0; width * height * 3], vec![0; width * height * 3]);
    for _ in 0..20 {
        smooth(&src, &mut middle, &mut dst, width, height, &taps);
    }
    println!("{:x}", digest(&dst));
}
