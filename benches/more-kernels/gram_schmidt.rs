//! QR decomposition by modified Gram-Schmidt, working on the columns of a matrix stored as rows.

use std::hint::black_box;

type Matrix = Vec<Vec<f64>>;

#[inline(never)]
fn kernel(a: &mut Matrix, q: &mut Matrix, r: &mut Matrix) {
    let rows = a.len();
    let cols = a[0].len();
    for k in 0..cols {
        let mut norm = 0.0;
        for i in 0..rows {
            norm += a[i][k] * a[i][k];
        }
        r[k][k] = norm.sqrt();
        for i in 0..rows {
            q[i][k] = a[i][k] / r[k][k];
        }
        for j in k + 1..cols {
            r[k][j] = 0.0;
            for i in 0..rows {
                r[k][j] += q[i][k] * a[i][j];
            }
            for i in 0..rows {
                a[i][j] -= q[i][k] * r[k][j];
            }
        }
    }
}

fn main() {
    let rows: usize = black_box(260);
    let cols: usize = black_box(210);
    let repeats: usize = black_box(10);
    let mut a = vec![vec![0.0; cols]; rows];
    let mut q = vec![vec![0.0; cols]; rows];
    let mut r = vec![vec![0.0; cols]; cols];
    let mut seed = 17u32;
    let mut total = 0.0;
    for _ in 0..repeats {
        for i in 0..rows {
            for j in 0..cols {
                a[i][j] = uniform(&mut seed) - 0.5;
            }
        }
        kernel(&mut a, &mut q, &mut r);
        for i in 0..cols {
            total += r[i].iter().sum::<f64>() + q[i].iter().sum::<f64>();
        }
    }
    println!("gram_schmidt {:x}", total.to_bits());
}

/// Uniform between 0 and 1.
fn uniform(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(22695477).wrapping_add(1);
    (*seed >> 6) as f64 / 67108864.0
}
