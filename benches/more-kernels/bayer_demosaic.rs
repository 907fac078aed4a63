//! Bilinear demosaicing of an RGGB sensor image, skipping the outermost pixels.

use std::hint::black_box;

fn sample(raw: &[u8], width: i32, x: i32, y: i32) -> u32 {
    raw[(y * width + x) as usize] as u32
}

#[inline(never)]
fn kernel(raw: &[u8], w: i32, h: i32, out: &mut [[u8; 3]]) {
    for y in 1..h - 1 {
        for x in 1..w - 1 {
            let own = sample(raw, w, x, y);
            let across = sample(raw, w, x - 1, y) + sample(raw, w, x + 1, y);
            let along = sample(raw, w, x, y - 1) + sample(raw, w, x, y + 1);
            let corners = sample(raw, w, x - 1, y - 1)
                + sample(raw, w, x + 1, y - 1)
                + sample(raw, w, x - 1, y + 1)
                + sample(raw, w, x + 1, y + 1);
            let (r, g, b) = match (y & 1, x & 1) {
                (0, 0) => (own, (across + along) / 4, corners / 4),
                (0, _) => (across / 2, own, along / 2),
                (_, 0) => (along / 2, own, across / 2),
                _ => (corners / 4, (across + along) / 4, own),
            };
            out[(y * w + x) as usize] = [r as u8, g as u8, b as u8];
        }
    }
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let w: i32 = black_box(800);
    let h: i32 = black_box(600);
    let reps: usize = black_box(640);

    let mut seed = 1976;
    let mut raw = vec![0u8; (w * h) as usize];
    for v in raw.iter_mut() {
        *v = (next(&mut seed) >> 8) as u8;
    }
    let mut out = vec![[0u8; 3]; raw.len()];
    for _ in 0..reps {
        kernel(black_box(&raw), w, h, &mut out);
    }
    let mut hash = 0u64;
    for pixel in &out {
        for &c in pixel {
            hash = hash.wrapping_mul(263).wrapping_add(c as u64);
        }
    }
    println!("bayer_demosaic {hash:x}");
}
