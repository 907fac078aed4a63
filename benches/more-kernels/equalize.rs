//! Histogram equalisation of an 8-bit image, separately in each square tile.

use std::hint::black_box;

#[inline(never)]
fn kernel(src: &[u8], dst: &mut [u8], width: usize, height: usize, tile: usize) {
    for top in (0..height).step_by(tile) {
        for left in (0..width).step_by(tile) {
            let bottom = (top + tile).min(height);
            let right = (left + tile).min(width);
            let mut histogram = [0u32; 256];
            for y in top..bottom {
                for x in left..right {
                    histogram[src[y * width + x] as usize] += 1;
                }
            }
            let scale = 255.0 / ((bottom - top) * (right - left)) as f32;
            let mut table = [0u8; 256];
            let mut seen = 0;
            for level in 0..256 {
                seen += histogram[level];
                table[level] = (seen as f32 * scale).round() as u8;
            }
            for y in top..bottom {
                for x in left..right {
                    dst[y * width + x] = table[src[y * width + x] as usize];
                }
            }
        }
    }
}

fn main() {
    let width: usize = black_box(900);
    let height: usize = black_box(500);
    let tile: usize = black_box(96);
    let repeats: usize = black_box(470);
    let mut seed = 256;
    let mut src = vec![0u8; width * height];
    for i in 0..src.len() {
        src[i] = (40 + i / width / 8) as u8 + (next(&mut seed) % 40 + next(&mut seed) % 40) as u8;
    }
    let mut dst = vec![0u8; width * height];
    for _ in 0..repeats {
        kernel(black_box(&src), &mut dst, width, height, tile);
    }
    let sum: u64 = dst.iter().enumerate().map(|(i, &p)| (i as u64 % 251 + 1) * p as u64).sum();
    println!("equalize {sum}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
