//! The cheapest path through a square grid.

use std::hint::black_box;

const SIZE: usize = 50;

#[inline(never)]
pub fn cheapest(n: usize, costs: &[u32], table: &mut [u32]) {
    for i in 1..n {
        for j in 1..n {
            table[i * n + j] = costs[i * n + j] + table[(i - 1) * n + j].min(table[i * n + j - 1]);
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
        *v = random(&mut seed) % 100;
    }
    values
}

fn digest(values: &[u32]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v as u64))
}

fn main() {
    let n = black_box(SIZE);
    let (costs, mut table) = (noise(n * n, 1), noise(n * n, 2));
    for _ in 0..100_000_000 / (n * n) {
        cheapest(n, &costs, &mut table);
    }
    println!("{:x}", digest(&table));
}
