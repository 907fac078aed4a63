//! Alternating-direction implicit diffusion: a column sweep and a row sweep in each time step.

use std::hint::black_box;

/// One step on an n x n plate with its edges held at 1; `r` is dt / (2 * h^2).
#[inline(never)]
fn kernel(n: usize, r: f64, u: &mut [f64], v: &mut [f64], p: &mut [f64], q: &mut [f64]) {
    let diag = 1.0 + 2.0 * r;
    for i in 1..n - 1 {
        p[i * n] = 0.0;
        q[i * n] = 1.0;
        for j in 1..n - 1 {
            let rhs = r * u[j * n + i - 1] + (1.0 - 2.0 * r) * u[j * n + i] + r * u[j * n + i + 1];
            let denom = diag - r * p[i * n + j - 1];
            p[i * n + j] = r / denom;
            q[i * n + j] = (rhs + r * q[i * n + j - 1]) / denom;
        }
        for j in (1..n - 1).rev() {
            v[j * n + i] = p[i * n + j] * v[(j + 1) * n + i] + q[i * n + j];
        }
    }
    for i in 1..n - 1 {
        for j in 1..n - 1 {
            let rhs = r * v[(i - 1) * n + j] + (1.0 - 2.0 * r) * v[i * n + j] + r * v[(i + 1) * n + j];
            let denom = diag - r * p[i * n + j - 1];
            p[i * n + j] = r / denom;
            q[i * n + j] = (rhs + r * q[i * n + j - 1]) / denom;
        }
        for j in (1..n - 1).rev() {
            u[i * n + j] = p[i * n + j] * u[i * n + j + 1] + q[i * n + j];
        }
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(230);
    let reps: usize = black_box(160);

    let mut state = 1955;
    let mut u = vec![1.0; n * n];
    for i in 1..n - 1 {
        for j in 1..n - 1 {
            u[i * n + j] += 4.0 * uniform(&mut state);
        }
    }
    let mut v = vec![1.0; n * n];
    let mut p = vec![0.0; n * n];
    let mut q = vec![0.0; n * n];
    for _ in 0..reps {
        kernel(n, black_box(0.8), &mut u, &mut v, &mut p, &mut q);
    }
    println!("adi {:e}", u.iter().sum::<f64>());
}
