//! Settles a heavy membrane over a rough floor by in-place sweeps from the far corner.

use std::hint::black_box;

/// Returns the largest movement of any point.
#[inline(never)]
pub fn settle(sheet: &mut [f32], ground: &[f32], width: usize, sag: f32) -> f32 {
    let mut moved = 0.0f32;
    let mut row = sheet.len() / width - 2;
    while row > 0 {
        for p in (row * width + 1..(row + 1) * width - 1).rev() {
            let free = 0.25 * (sheet[p - width] + sheet[p + width] + sheet[p - 1] + sheet[p + 1]) - sag;
            let height = if free < ground[p] { ground[p] } else { free };
            moved = moved.max((height - sheet[p]).abs());
            sheet[p] = height;
        }
        row -= 1;
    }
    moved
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let width: usize = black_box(760);
    let length: usize = black_box(650);
    let sweeps: u32 = black_box(50);

    let mut seed = 253408;
    let mut ground = vec![0.0f32; width * length];
    for g in ground.iter_mut() {
        *g = 1.0 + (next_random(&mut seed) % 1000) as f32 * 0.004;
    }
    let mut sheet = vec![5.5f32; width * length];

    let mut sum = 0u64;
    for _ in 0..sweeps {
        let moved = settle(&mut sheet, &ground, width, black_box(0.02));
        sum = sum.wrapping_mul(92821).wrapping_add(moved.to_bits() as u64);
    }
    for h in &sheet {
        sum = sum.wrapping_mul(92821).wrapping_add(h.to_bits() as u64);
    }
    println!("draped_membrane {sum:x}");
}
