//! Schroeder reverberator: four feedback combs in parallel, then two all-pass sections.

use std::hint::black_box;

#[inline(never)]
fn kernel(dry: &[f32], combs: &[usize; 4], passes: &[usize; 2], feedback: f32, wet: &mut [f32]) {
    wet.fill(0.0);
    for &delay in combs {
        let mut line = vec![0.0f32; delay];
        let mut pos = 0;
        for i in 0..dry.len() {
            let echo = line[pos];
            line[pos] = dry[i] + feedback * echo;
            wet[i] += 0.25 * echo;
            pos += 1;
            if pos == delay {
                pos = 0;
            }
        }
    }
    for &delay in passes {
        let mut line = vec![0.0f32; delay];
        for i in 0..wet.len() {
            let delayed = line[i % delay];
            let v = wet[i] + 0.7 * delayed;
            line[i % delay] = v;
            wet[i] = delayed - 0.7 * v;
        }
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(96_000);
    let reps: usize = black_box(310);

    let combs = [black_box(1427), 1783, 1973, 2099];
    let passes = [black_box(241), 83];
    let mut state = 1962;
    let mut dry = vec![0.0f32; n];
    for x in dry.iter_mut() {
        *x = uniform(&mut state) as f32 - 0.5;
    }
    let mut wet = vec![0.0f32; n];
    for _ in 0..reps {
        kernel(black_box(&dry), &combs, &passes, black_box(0.8), &mut wet);
    }
    let energy: f64 = wet.iter().map(|&y| y as f64 * y as f64).sum();
    println!("comb_reverb {energy:.8}");
}
