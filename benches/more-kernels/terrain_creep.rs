//! Soil creep on a height map: each cell moves towards its neighbours while the land rises.

use std::hint::black_box;

#[inline(never)]
pub fn creep(land: &[f32], after: &mut [f32], width: usize, rate: f32, uplift: f32) {
    for (r, out) in after.chunks_exact_mut(width).enumerate().skip(1).take(land.len() / width - 2) {
        let north = &land[(r - 1) * width..r * width];
        let here = &land[r * width..(r + 1) * width];
        let south = &land[(r + 1) * width..(r + 2) * width];
        for c in 1..width - 1 {
            let sides = north[c] + south[c] + here[c - 1] + here[c + 1];
            let corners = north[c - 1] + north[c + 1] + south[c - 1] + south[c + 1];
            out[c] = here[c] + rate * (4.0 * sides + corners - 20.0 * here[c]) + uplift;
        }
    }
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let width: usize = black_box(1180);
    let height: usize = black_box(940);
    let centuries: u32 = black_box(500);

    let mut seed = 237570;
    let mut land = vec![0.0f32; width * height];
    for h in land.iter_mut() {
        *h = 100.0 + (random(&mut seed) % 4000) as f32 * 0.05;
    }
    let mut after = land.clone();
    for _ in 0..centuries {
        creep(&land, &mut after, width, black_box(0.02), black_box(0.003));
        std::mem::swap(&mut land, &mut after);
    }

    let mut sum = 0u64;
    for h in &land {
        sum = sum.wrapping_mul(6151).wrapping_add(h.to_bits() as u64);
    }
    println!("terrain_creep {sum:x}");
}
