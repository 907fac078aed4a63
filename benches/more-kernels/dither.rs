//! Floyd-Steinberg error diffusion from 8-bit grey to black and white.

use std::hint::black_box;

#[inline(never)]
fn kernel(gray: &[Vec<u8>], work: &mut [Vec<i16>], out: &mut [Vec<u8>]) {
    let height = gray.len();
    let width = gray[0].len();
    for y in 0..height {
        for x in 0..width {
            work[y][x] = gray[y][x] as i16;
        }
    }
    for y in 0..height {
        for x in 0..width {
            let old = work[y][x];
            let new = if old < 128 { 0 } else { 255 };
            out[y][x] = new as u8;
            let error = old - new;
            if x + 1 < width {
                work[y][x + 1] += error * 7 / 16;
            }
            if y + 1 < height {
                if x > 0 {
                    work[y + 1][x - 1] += error * 3 / 16;
                }
                work[y + 1][x] += error * 5 / 16;
                if x + 1 < width {
                    work[y + 1][x + 1] += error / 16;
                }
            }
        }
    }
}

fn main() {
    let width: usize = black_box(640);
    let height: usize = black_box(480);
    let repeats: usize = black_box(140);
    let mut seed = 1976;
    let mut gray = vec![vec![0u8; width]; height];
    for y in 0..height {
        for x in 0..width {
            gray[y][x] = ((x + y) * 220 / (width + height)) as u8 + (next(&mut seed) % 32) as u8;
        }
    }
    let mut work = vec![vec![0i16; width]; height];
    let mut out = gray.clone();
    for _ in 0..repeats {
        kernel(black_box(&gray), &mut work, &mut out);
    }
    let mut hash = 0u64;
    for row in &out {
        for &p in row {
            hash = hash.wrapping_mul(1_000_003).wrapping_add(p as u64);
        }
    }
    println!("dither {hash:x}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
