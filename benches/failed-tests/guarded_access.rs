//! Reads a short table only where a flag says that it may.

use std::hint::black_box;

#[inline(never)]
pub fn adjust(values: &mut [u32], flags: &[u8], extras: &[u32], n: usize) {
    for i in 0..n {
        values[i] = values[i].wrapping_mul(3);
        if flags[i] == 1 {
            values[i] ^= extras[i];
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
    let n: usize = black_box(20_000);
    let (mut values, extras, mut flags) = (noise(n, 1), noise(100, 2), vec![0; n]);
    flags[..100].fill(1);
    for _ in 0..10_000 {
        adjust(&mut values, &flags, &extras, n);
    }
    println!("{:x}", digest(&values));
}
