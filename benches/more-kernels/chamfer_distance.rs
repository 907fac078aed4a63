//! Distance from every pixel to the nearest set pixel, by a forward and a backward pass of the 3-4 chamfer mask.

use std::hint::black_box;

const FAR: i16 = 20_000;

#[inline(never)]
fn kernel(mask: &[u8], dist: &mut [i16], w: usize, h: usize) {
    for (d, &m) in dist.iter_mut().zip(mask.iter()) {
        *d = if m != 0 { 0 } else { FAR };
    }
    for y in 1..h {
        for x in 1..w - 1 {
            let i = y * w + x;
            let straight = dist[i - 1].min(dist[i - w]) + 3;
            let diagonal = dist[i - w - 1].min(dist[i - w + 1]) + 4;
            dist[i] = dist[i].min(straight).min(diagonal);
        }
    }
    for y in (0..h - 1).rev() {
        for x in (1..w - 1).rev() {
            let i = y * w + x;
            let straight = dist[i + 1].min(dist[i + w]) + 3;
            let diagonal = dist[i + w - 1].min(dist[i + w + 1]) + 4;
            dist[i] = dist[i].min(straight).min(diagonal);
        }
    }
}

fn main() {
    let w: usize = black_box(560);
    let h: usize = black_box(420);
    let repeats: usize = black_box(150);
    let mut seed = 34;
    let mut mask = vec![0u8; w * h];
    let mut dist = vec![0i16; w * h];
    let mut total = 0i64;
    for _ in 0..repeats {
        let spot = next(&mut seed) as usize % mask.len();
        mask[spot] = 1;
        kernel(&mask, &mut dist, w, h);
        total += dist[h / 2 * w + w / 2] as i64;
    }
    total += dist.iter().map(|&d| d as i64).sum::<i64>();
    println!("chamfer_distance {total}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
