//! The longest increasing subsequence, in quadratic time.

use std::hint::black_box;

#[inline(never)]
pub fn longest(values: &[i32], lengths: &mut [u32]) -> u32 {
    let mut best = 0;
    for i in 0..values.len() {
        lengths[i] = 1;
        for j in 0..i {
            if values[j] < values[i] && lengths[j] + 1 > lengths[i] {
                lengths[i] = lengths[j] + 1;
            }
        }
        best = best.max(lengths[i]);
    }
    best
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<i32> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = random(&mut seed) as i32;
    }
    values
}

fn main() {
    let n: usize = black_box(14_000);
    println!("{}", longest(&noise(n, 4), &mut vec![0; n]));
}
