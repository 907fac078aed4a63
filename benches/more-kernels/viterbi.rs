//! Most likely state sequence of a hidden Markov model, from log probabilities.

use std::hint::black_box;

#[inline(never)]
fn kernel(trans: &[Vec<f32>], emit: &[Vec<f32>], obs: &[u8], back: &mut [Vec<usize>], path: &mut [usize]) -> f32 {
    let states = trans.len();
    let mut prev = vec![0.0f32; states];
    let mut cur = vec![0.0f32; states];
    for (t, &symbol) in obs.iter().enumerate() {
        for s in 0..states {
            let mut best = f32::MIN;
            let mut from = 0;
            for p in 0..states {
                let score = prev[p] + trans[p][s];
                if score > best {
                    best = score;
                    from = p;
                }
            }
            cur[s] = best + emit[s][symbol as usize];
            back[t][s] = from;
        }
        std::mem::swap(&mut prev, &mut cur);
    }
    let mut state = 0;
    for s in 1..states {
        if prev[s] > prev[state] {
            state = s;
        }
    }
    let score = prev[state];
    for t in (0..obs.len()).rev() {
        path[t] = state;
        state = back[t][state];
    }
    score
}

fn random_table(rows: usize, cols: usize, seed: &mut u32) -> Vec<Vec<f32>> {
    let mut table = vec![vec![0.0; cols]; rows];
    for row in table.iter_mut() {
        for v in row.iter_mut() {
            *v = -0.5 - (next(seed) % 4000) as f32 / 500.0;
        }
    }
    table
}

fn main() {
    let states: usize = black_box(60);
    let symbols: usize = black_box(24);
    let length: usize = black_box(1000);
    let repeats: usize = black_box(95);
    let mut seed = 1967;
    let trans = random_table(states, states, &mut seed);
    let emit = random_table(states, symbols, &mut seed);
    let mut obs = vec![0u8; length];
    let mut back = vec![vec![0usize; states]; length];
    let mut path = vec![0usize; length];
    let mut total = 0.0;
    let mut hash = 0u32;
    for _ in 0..repeats {
        for o in obs.iter_mut() {
            *o = (next(&mut seed) as usize % symbols) as u8;
        }
        total += kernel(&trans, &emit, &obs, &mut back, &mut path);
        for &s in &path {
            hash = hash.wrapping_mul(61).wrapping_add(s as u32);
        }
    }
    println!("viterbi {total} {hash}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
