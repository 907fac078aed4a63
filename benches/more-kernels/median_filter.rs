//! 3x3 median filter, from the largest row minimum, the middle row median and the smallest row maximum.

use std::hint::black_box;

fn median3(a: u8, b: u8, c: u8) -> u8 {
    a.min(b).max(a.max(b).min(c))
}

#[inline(never)]
fn kernel(src: &[u8], dst: &mut [u8], width: i32, height: i32) {
    for y in 1..height - 1 {
        for x in 1..width - 1 {
            let mut low = 0u8;
            let mut high = 255u8;
            let mut middle = [0u8; 3];
            for dy in -1..=1 {
                let p = ((y + dy) * width + x) as usize;
                let (a, b, c) = (src[p - 1], src[p], src[p + 1]);
                low = low.max(a.min(b).min(c));
                high = high.min(a.max(b).max(c));
                middle[(dy + 1) as usize] = median3(a, b, c);
            }
            dst[(y * width + x) as usize] = median3(low, median3(middle[0], middle[1], middle[2]), high);
        }
    }
}

fn main() {
    let width: i32 = black_box(720);
    let height: i32 = black_box(400);
    let repeats: usize = black_box(100);
    let mut seed = 33;
    let mut src = vec![0u8; (width * height) as usize];
    for (i, p) in src.iter_mut().enumerate() {
        *p = match next(&mut seed) % 20 {
            0 => 0,
            1 => 255,
            grain => (i % width as usize / 4) as u8 + grain as u8,
        };
    }
    let mut dst = src.clone();
    for _ in 0..repeats {
        kernel(black_box(&src), &mut dst, width, height);
    }
    let mut hash = 5381u32;
    for &p in &dst {
        hash = hash.wrapping_mul(33) ^ p as u32;
    }
    println!("median_filter {hash}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
