//! A box blur of bytes that skips what lies outside the image.

use std::hint::black_box;

#[inline(never)]
pub fn blur(src: &[u8], dst: &mut [u8], width: usize, height: usize) {
    for y in 0..height {
        for x in 0..width {
            let (mut sum, mut count) = (0u32, 0u32);
            for dy in -2..=2isize {
                for dx in -2..=2isize {
                    let (sy, sx) = (y as isize + dy, x as isize + dx);
                    if sy >= 0 && sy < height as isize && sx >= 0 && sx < width as isize {
                        sum += src[sy as usize * width + sx as usize] as u32;
                        count += 1;
                    }
                }
            }
            dst[y * width + x] = (sum / count) as u8;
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
    let (width, height): (usize, usize) = (black_box(900), black_box(500));
    let (src, mut dst) = (noise(width * height, 1), vec![0; width * height]);
    for _ in 0..50 {
        blur(&src, &mut dst, width, height);
    }
    println!("{:x}", digest(&dst));
}
