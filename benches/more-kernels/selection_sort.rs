//! Selection sort: finds the least of the rest, again and again.

use std::hint::black_box;

#[inline(never)]
pub fn sort(values: &mut [u32]) {
    let n = values.len();
    for i in 0..n {
        let mut least = i;
        for j in i + 1..n {
            if values[j] < values[least] {
                least = j;
            }
        }
        values.swap(i, least);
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
    let mut values = noise(black_box(20_000), 1);
    sort(&mut values);
    println!("{:x}", digest(&values));
}
