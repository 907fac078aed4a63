//! Searches rows up to a limit that lies beyond them, and always finds its mark first.

use std::hint::black_box;

#[inline(never)]
pub fn total_before_marks(grid: &[u32], rows: usize, width: usize, limit: usize) -> u32 {
    let mut total = 0u32;
    for row in 0..rows {
        for at in 0..limit {
            let value = grid[row * width + at];
            if value == 0 {
                break;
            }
            total = total.wrapping_add(value);
        }
    }
    total
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<u32> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = random(&mut seed) | 1;
    }
    values
}

fn main() {
    let (rows, width): (usize, usize) = (black_box(200), black_box(300));
    let (mut grid, mut total) = (noise(rows * width, 1), 0);
    for row in 0..rows {
        grid[row * width + width - 1 - row % 9] = 0;
    }
    for _ in 0..5000 {
        total ^= total_before_marks(black_box(&grid), rows, width, black_box(1000));
    }
    println!("{total}");
}
