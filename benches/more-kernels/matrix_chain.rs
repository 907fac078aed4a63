//! The cheapest order for a chain of matrix products.

use std::hint::black_box;

#[inline(never)]
pub fn cheapest(sizes: &[u64], cost: &mut [Vec<u64>]) -> u64 {
    let n = sizes.len() - 1;
    for span in 1..n {
        for first in 0..n - span {
            let last = first + span;
            let mut best = u64::MAX;
            for cut in first..last {
                let own = sizes[first] * sizes[cut + 1] * sizes[last + 1];
                best = best.min(cost[first][cut] + cost[cut + 1][last] + own);
            }
            cost[first][last] = best;
        }
    }
    cost[0][n - 1]
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<u64> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = 5 + random(&mut seed) as u64 % 90;
    }
    values
}

fn main() {
    let n: usize = black_box(900);
    println!("{}", cheapest(&noise(n + 1, 4), &mut vec![vec![0; n]; n]));
}
