//! Inverse of a diagonally dominant matrix by Gauss-Jordan elimination on [A | I].

use std::hint::black_box;

#[inline(never)]
fn kernel(a: &[f64], n: usize, inverse: &mut [f64]) {
    let w = 2 * n;
    let mut aug = vec![0.0; n * w];
    for i in 0..n {
        for j in 0..n {
            aug[i * w + j] = a[i * n + j];
        }
        aug[i * w + n + i] = 1.0;
    }
    for col in 0..n {
        let pivot = aug[col * w + col];
        for j in 0..w {
            aug[col * w + j] /= pivot;
        }
        for row in 0..n {
            if row != col {
                let factor = aug[row * w + col];
                for j in 0..w {
                    aug[row * w + j] -= factor * aug[col * w + j];
                }
            }
        }
    }
    for i in 0..n {
        inverse[i * n..(i + 1) * n].copy_from_slice(&aug[i * w + n..(i + 1) * w]);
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
    let n: usize = black_box(210);
    let reps: usize = black_box(97);

    let mut a = random_vector(n * n, 1888);
    for i in 0..n {
        a[i * n + i] += n as f64;
    }
    let mut inverse = vec![0.0; n * n];
    let mut sum = 0.0;
    for rep in 0..reps {
        a[rep % n * (n + 1)] += 1.0;
        kernel(&a, n, &mut inverse);
        sum += inverse.iter().sum::<f64>();
    }
    println!("gauss_jordan {sum:e}");
}
