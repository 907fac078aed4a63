//! GEMVER: a rank-2 update of A, then x += beta * A^T * y + z and w += alpha * A * x.

use std::hint::black_box;

#[inline(never)]
fn kernel(
    n: usize,
    alpha: f64,
    beta: f64,
    a: &mut [f64],
    u1: &[f64],
    v1: &[f64],
    u2: &[f64],
    v2: &[f64],
    w: &mut [f64],
    x: &mut [f64],
    y: &[f64],
    z: &[f64],
) {
    for i in 0..n {
        for j in 0..n {
            a[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j];
        }
    }
    for i in 0..n {
        for j in 0..n {
            x[i] += beta * a[j * n + i] * y[j];
        }
    }
    for i in 0..n {
        x[i] += z[i];
    }
    for i in 0..n {
        for j in 0..n {
            w[i] += alpha * a[i * n + j] * x[j];
        }
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn random_vector(len: usize, mut state: u64) -> Vec<f64> {
    let mut v = vec![0.0; len];
    for x in v.iter_mut() {
        *x = uniform(&mut state) - 0.5;
    }
    v
}

fn main() {
    let n: usize = black_box(420);
    let reps: usize = black_box(180);

    let mut a = random_vector(n * n, 1);
    let u1 = random_vector(n, 2);
    let v1 = random_vector(n, 3);
    let u2 = random_vector(n, 4);
    let v2 = random_vector(n, 5);
    let y = random_vector(n, 6);
    let z = random_vector(n, 7);
    let mut w = vec![0.0; n];
    let mut x = vec![0.0; n];
    for _ in 0..reps {
        x.fill(0.0);
        kernel(n, black_box(1.5), black_box(1.2), &mut a, &u1, &v1, &u2, &v2, &mut w, &mut x, &y, &z);
    }
    println!("gemver {:e}", w.iter().sum::<f64>());
}
