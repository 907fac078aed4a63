//! Updates a triangle whose rows are just as long as they are used.

use std::hint::black_box;

#[inline(never)]
pub fn add_rows(rows: &mut [Vec<u32>], weights: &[u32]) {
    for i in 0..rows.len() {
        for j in 0..=i {
            rows[i][j] = rows[i][j].wrapping_mul(5).wrapping_add(weights[j]);
        }
    }
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<u32> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = random(&mut seed);
    }
    values
}

fn digest(values: &[u32]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v as u64))
}

fn main() {
    let n: usize = black_box(400);
    let (mut rows, weights) = (vec![vec![0; 1]; n], noise(n, 1));
    for i in 0..n {
        rows[i] = noise(i + 1, i as u32);
    }
    for _ in 0..4000 {
        add_rows(&mut rows, &weights);
    }
    println!("{:x}", digest(&rows[n - 1]));
}
