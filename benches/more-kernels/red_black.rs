//! Over-relaxation of the red and then the black cells of a grid.

use std::hint::black_box;

#[inline(never)]
pub fn relax(n: usize, grid: &mut [f64], omega: f64) {
    for colour in 0..2 {
        for i in 1..n - 1 {
            let mut j = 1 + (i + colour) % 2;
            while j < n - 1 {
                let mean =
                    0.25 * (grid[(i - 1) * n + j] + grid[(i + 1) * n + j] + grid[i * n + j - 1] + grid[i * n + j + 1]);
                grid[i * n + j] += omega * (mean - grid[i * n + j]);
                j += 2;
            }
        }
    }
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<f64> {
    let mut values = vec![0.0; len];
    for v in values.iter_mut() {
        *v = (random(&mut seed) % 2000) as f64 / 1000.0 - 1.0;
    }
    values
}

fn digest(values: &[f64]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v.to_bits()))
}

fn main() {
    let n: usize = black_box(330);
    let mut grid = noise(n * n, 1);
    for _ in 0..2000 {
        relax(n, &mut grid, 1.5);
    }
    println!("{:x}", digest(&grid));
}
