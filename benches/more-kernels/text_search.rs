//! Counts the places where a pattern occurs, by comparing at each.

use std::hint::black_box;

#[inline(never)]
pub fn occurrences(text: &[u8], pattern: &[u8]) -> usize {
    let mut count = 0;
    'places: for start in 0..=text.len() - pattern.len() {
        for k in 0..pattern.len() {
            if text[start + k] != pattern[k] {
                continue 'places;
            }
        }
        count += 1;
    }
    count
}

fn random(state: &mut u32) -> u32 {
    *state = state.wrapping_mul(1664525).wrapping_add(1013904223);
    *state >> 8
}

fn noise(len: usize, mut seed: u32) -> Vec<u8> {
    let mut values = vec![0; len];
    for v in values.iter_mut() {
        *v = (random(&mut seed) >> 9) as u8 % 26;
    }
    values
}

fn main() {
    let (text, mut total) = (noise(black_box(500_000), 1), 0);
    for at in 0..300 {
        total += occurrences(&text, &text[at * 7..at * 7 + 3 + at % 6]);
    }
    println!("{total}");
}
