//! C = alpha * A * B + beta * C for a symmetric A of which only the lower triangle is read.

use std::hint::black_box;

fn at(row: i32, col: i32, stride: i32) -> usize {
    (row * stride + col) as usize
}

#[inline(never)]
fn kernel(m: i32, n: i32, alpha: f32, beta: f32, a: &[f32], b: &[f32], c: &mut [f32]) {
    for i in 0..m {
        for j in 0..n {
            let mut below = 0.0;
            for k in 0..i {
                c[at(k, j, n)] += alpha * b[at(i, j, n)] * a[at(i, k, m)];
                below += b[at(k, j, n)] * a[at(i, k, m)];
            }
            c[at(i, j, n)] = beta * c[at(i, j, n)] + alpha * b[at(i, j, n)] * a[at(i, i, m)] + alpha * below;
        }
    }
}

fn random_vec(len: i32, seed: &mut u32) -> Vec<f32> {
    let mut v = vec![0.0; len as usize];
    for x in v.iter_mut() {
        *x = noise(seed);
    }
    v
}

fn main() {
    let m: i32 = black_box(220);
    let n: i32 = black_box(250);
    let repeats: usize = black_box(46);
    let mut seed = 88;
    let a = random_vec(m * m, &mut seed);
    let b = random_vec(m * n, &mut seed);
    let mut c = random_vec(m * n, &mut seed);
    for _ in 0..repeats {
        kernel(m, n, black_box(1.25), black_box(0.5), &a, &b, &mut c);
    }
    let mut hash = 0u32;
    for x in &c {
        hash = hash.wrapping_mul(33) ^ x.to_bits();
    }
    println!("symm {hash:08x}");
}

/// Uniform between -1 and 1.
fn noise(seed: &mut u32) -> f32 {
    *seed = seed.wrapping_mul(747796405).wrapping_add(2891336453);
    (*seed >> 12) as f32 / 524288.0 - 1.0
}
