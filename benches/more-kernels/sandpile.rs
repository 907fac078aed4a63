//! Abelian sandpile: every cell with four or more grains gives one to each neighbour, all at once.

use std::hint::black_box;

const SIZE: usize = 200;
type Grid = [[i16; SIZE + 2]; SIZE + 2];

fn spill(grains: i16) -> i16 {
    if grains >= 4 { 1 } else { 0 }
}

/// Returns how many cells toppled. Grains that reach the border are lost.
#[inline(never)]
fn kernel(old: &Grid, new: &mut Grid) -> i32 {
    let mut toppled = 0;
    for i in 1..=SIZE {
        for j in 1..=SIZE {
            let mut grains = old[i][j];
            if grains >= 4 {
                grains -= 4;
                toppled += 1;
            }
            new[i][j] =
                grains + spill(old[i - 1][j]) + spill(old[i + 1][j]) + spill(old[i][j - 1]) + spill(old[i][j + 1]);
        }
    }
    toppled
}

fn main() {
    let tallest: u32 = black_box(12);
    let repeats: usize = black_box(1500);
    let mut a: Grid = [[0; SIZE + 2]; SIZE + 2];
    let mut b = a;
    let mut seed = 1987;
    for i in 1..=SIZE {
        for j in 1..=SIZE {
            a[i][j] = (next(&mut seed) % tallest) as i16;
        }
    }
    let mut toppled = 0i64;
    for _ in 0..repeats {
        toppled += kernel(&a, &mut b) as i64;
        toppled += kernel(&b, &mut a) as i64;
    }
    let mut hash = 0u32;
    for row in &a {
        for &grains in row {
            hash = hash.wrapping_mul(19).wrapping_add(grains as u32);
        }
    }
    println!("sandpile {toppled} {hash}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
