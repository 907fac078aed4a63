//! A fixed number of conjugate gradient steps on a dense symmetric positive definite system.

use std::hint::black_box;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b.iter()).map(|(x, y)| x * y).sum()
}

/// Returns the squared norm of the residual.
#[inline(never)]
fn kernel(a: &[f64], b: &[f64], x: &mut [f64], steps: usize) -> f64 {
    let n = b.len();
    let mut r = b.to_vec();
    let mut p = b.to_vec();
    let mut ap = vec![0.0; n];
    x.fill(0.0);
    let mut rr = dot(&r, &r);
    for _ in 0..steps {
        for (out, row) in ap.iter_mut().zip(a.chunks_exact(n)) {
            *out = dot(row, &p);
        }
        let alpha = rr / dot(&p, &ap);
        for i in 0..n {
            x[i] += alpha * p[i];
            r[i] -= alpha * ap[i];
        }
        let next = dot(&r, &r);
        let beta = next / rr;
        for i in 0..n {
            p[i] = r[i] + beta * p[i];
        }
        rr = next;
    }
    rr
}

fn main() {
    let n: usize = black_box(350);
    let steps: usize = black_box(25);
    let repeats: usize = black_box(110);
    let mut seed = 4;
    let mut a = vec![0.0; n * n];
    for i in 0..n {
        for j in 0..i {
            let v = uniform(&mut seed) - 0.5;
            a[i * n + j] = v;
            a[j * n + i] = v;
        }
        a[i * n + i] = 14.0;
    }
    let mut b = vec![0.0; n];
    let mut x = vec![0.0; n];
    let mut residual = 0.0;
    let mut total = 0.0;
    for _ in 0..repeats {
        for v in b.iter_mut() {
            *v = uniform(&mut seed);
        }
        residual += kernel(&a, &b, &mut x, steps);
        total += dot(&x, &b);
    }
    println!("conjugate_gradient {total} residual {residual:e}");
}

/// Uniform between 0 and 1.
fn uniform(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(22695477).wrapping_add(1);
    (*seed >> 6) as f64 / 67108864.0
}
