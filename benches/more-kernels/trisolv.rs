//! Solves L * U * x = b by forward and back substitution, with both factors in one matrix.

use std::hint::black_box;

#[inline(never)]
fn kernel(n: usize, lu: &[f64], b: &[f64], x: &mut [f64]) {
    let mut y = vec![0.0; n];
    for i in 0..n {
        y[i] = b[i];
        for j in 0..i {
            y[i] -= lu[i * n + j] * y[j];
        }
    }
    for i in (0..n).rev() {
        let mut sum = y[i];
        for j in i + 1..n {
            sum -= lu[i * n + j] * x[j];
        }
        x[i] = sum / lu[i * n + i];
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(500);
    let reps: usize = black_box(900);

    let mut state = 77;
    let mut lu = vec![0.0; n * n];
    for v in lu.iter_mut() {
        *v = (uniform(&mut state) - 0.5) / n as f64;
    }
    for i in 0..n {
        lu[i * n + i] += 2.0;
    }
    let mut b = vec![0.0; n];
    let mut x = vec![0.0; n];
    let mut sum = 0.0;
    for _ in 0..reps {
        for v in b.iter_mut() {
            *v = uniform(&mut state);
        }
        kernel(n, &lu, &b, &mut x);
        sum += x[0] + x[n / 2];
    }
    println!("trisolv {sum:e}");
}
