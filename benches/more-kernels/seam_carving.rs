//! The cheapest top-to-bottom seam through an energy map, as used for content-aware resizing.

use std::cmp::min;
use std::hint::black_box;

#[inline(never)]
fn kernel(energy: &[u8], cost: &mut [i32], seam: &mut [usize], w: usize, h: usize) -> i32 {
    for x in 0..w {
        cost[x] = energy[x] as i32;
    }
    for y in 1..h {
        for x in 0..w {
            let mut best = cost[(y - 1) * w + x];
            if x > 0 {
                best = min(best, cost[(y - 1) * w + x - 1]);
            }
            if x < w - 1 {
                best = min(best, cost[(y - 1) * w + x + 1]);
            }
            cost[y * w + x] = best + energy[y * w + x] as i32;
        }
    }
    let (mut lo, mut hi) = (0, w - 1);
    for y in (0..h).rev() {
        let mut pick = lo;
        for x in lo..=hi {
            if cost[y * w + x] < cost[y * w + pick] {
                pick = x;
            }
        }
        seam[y] = pick;
        lo = pick.saturating_sub(1);
        hi = min(pick + 1, w - 1);
    }
    cost[(h - 1) * w + seam[h - 1]]
}

fn main() {
    let w: usize = black_box(600);
    let h: usize = black_box(400);
    let repeats: usize = black_box(730);
    let mut seed = 2007;
    let mut energy = vec![0u8; w * h];
    for e in energy.iter_mut() {
        *e = next(&mut seed) as u8;
    }
    let mut cost = vec![0; w * h];
    let mut seam = vec![0; h];
    let mut total = 0i64;
    for _ in 0..repeats {
        total += kernel(&energy, &mut cost, &mut seam, w, h) as i64;
        // Make this seam expensive, so that the next one differs.
        for y in 0..h {
            energy[y * w + seam[y]] = 255;
        }
    }
    println!("seam_carving {total}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
