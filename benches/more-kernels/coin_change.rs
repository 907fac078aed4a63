//! The number of ways to pay each amount.

use std::hint::black_box;

#[inline(never)]
pub fn count_ways(coins: &[usize], ways: &mut [u32]) {
    const MODULUS: u32 = 1_000_000_007;
    ways.fill(0);
    ways[0] = 1;
    for &coin in coins {
        for amount in coin..ways.len() {
            let sum = ways[amount] + ways[amount - coin];
            ways[amount] = if sum >= MODULUS { sum - MODULUS } else { sum };
        }
    }
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<usize> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = 1 + random(&mut seed) as usize % 500;
    }
    values
}

fn digest(values: &[u32]) -> u64 {
    values.iter().fold(7u64, |h, &v| h.wrapping_mul(1000003).wrapping_add(v as u64))
}

fn main() {
    let (coins, mut ways) = (noise(black_box(300), 1), vec![0; black_box(40_000)]);
    for _ in 0..40 {
        count_ways(&coins, &mut ways);
    }
    println!("{:x}", digest(&ways));
}
