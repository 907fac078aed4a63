//! Multiplies every innermost fibre of a three-dimensional tensor by a square matrix, in place.

use std::hint::black_box;

#[inline(never)]
fn kernel(nr: usize, nq: usize, np: usize, a: &mut [f64], c4: &[f64], sum: &mut [f64]) {
    for r in 0..nr {
        for q in 0..nq {
            for p in 0..np {
                sum[p] = 0.0;
                for s in 0..np {
                    sum[p] += a[(r * nq + q) * np + s] * c4[s * np + p];
                }
            }
            for p in 0..np {
                a[(r * nq + q) * np + p] = sum[p];
            }
        }
    }
}

fn main() {
    let nr: usize = black_box(40);
    let nq: usize = black_box(36);
    let np: usize = black_box(90);
    let repeats: usize = black_box(28);
    let mut seed = 301;
    let mut input = vec![0.0; nr * nq * np];
    let mut c4 = vec![0.0; np * np];
    for v in input.iter_mut() {
        *v = uniform(&mut seed);
    }
    for v in c4.iter_mut() {
        *v = uniform(&mut seed) - 0.5;
    }
    let mut a = input.clone();
    let mut sum = vec![0.0; np];
    for _ in 0..repeats {
        a.copy_from_slice(&input);
        kernel(nr, nq, np, &mut a, black_box(&c4), &mut sum);
    }
    let hash = a.iter().fold(0u64, |h, v| h.rotate_left(5) ^ v.to_bits());
    println!("doitgen {hash:x}");
}

/// Uniform between 0 and 1.
fn uniform(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(22695477).wrapping_add(1);
    (*seed >> 6) as f64 / 67108864.0
}
