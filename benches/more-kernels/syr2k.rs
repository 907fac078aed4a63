//! Symmetric rank-2k update C = alpha * (A * B^T + B * A^T) + beta * C, lower triangle only.

use std::hint::black_box;

#[inline(never)]
fn kernel(alpha: f64, beta: f64, a: &[Vec<f64>], b: &[Vec<f64>], c: &mut [Vec<f64>]) {
    let n = c.len();
    let m = a[0].len();
    for i in 0..n {
        for j in 0..i + 1 {
            c[i][j] *= beta;
        }
        for k in 0..m {
            for j in 0..i + 1 {
                c[i][j] += a[j][k] * alpha * b[i][k] + b[j][k] * alpha * a[i][k];
            }
        }
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn random_matrix(rows: usize, cols: usize, mut state: u64) -> Vec<Vec<f64>> {
    let mut m = vec![vec![0.0; cols]; rows];
    for i in 0..rows {
        for j in 0..cols {
            m[i][j] = uniform(&mut state) - 0.5;
        }
    }
    m
}

fn main() {
    let n: usize = black_box(260);
    let m: usize = black_box(220);
    let reps: usize = black_box(14);

    let a = random_matrix(n, m, 21);
    let b = random_matrix(n, m, 22);
    let mut c = random_matrix(n, n, 23);
    for _ in 0..reps {
        kernel(black_box(1.5), black_box(0.8), &a, &b, &mut c);
    }
    let mut sum = 0.0;
    for row in &c {
        sum += row.iter().sum::<f64>();
    }
    println!("syr2k {sum:e}");
}
