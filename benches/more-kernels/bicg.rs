//! The two products of a BiCG step in one pass over the matrix: q = A * p and s = A^T * r.

use std::hint::black_box;

#[inline(never)]
fn kernel(a: &Vec<Vec<f32>>, p: &Vec<f32>, r: &Vec<f32>, q: &mut Vec<f32>, s: &mut Vec<f32>) {
    for j in 0..s.len() {
        s[j] = 0.0;
    }
    for i in 0..q.len() {
        q[i] = 0.0;
        for j in 0..s.len() {
            s[j] += r[i] * a[i][j];
            q[i] += a[i][j] * p[j];
        }
    }
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let rows: usize = black_box(510);
    let cols: usize = black_box(470);
    let reps: usize = black_box(270);

    let mut seed = 1974;
    let mut a = vec![vec![0.0f32; cols]; rows];
    for row in a.iter_mut() {
        for v in row.iter_mut() {
            *v = (next(&mut seed) % 1999) as f32 / 1000.0 - 1.0;
        }
    }
    let mut p = vec![0.3f32; cols];
    let mut r = vec![0.7f32; rows];
    let mut q = vec![0.0f32; rows];
    let mut s = vec![0.0f32; cols];
    for rep in 0..reps {
        p[rep % cols] = (next(&mut seed) % 100) as f32 * 0.01;
        r[rep % rows] = (next(&mut seed) % 100) as f32 * 0.01;
        kernel(&a, &p, &r, &mut q, &mut s);
    }
    let hq = q.iter().fold(0u32, |h, v| h.rotate_left(3) ^ v.to_bits());
    let hs = s.iter().fold(0u32, |h, v| h.rotate_left(3) ^ v.to_bits());
    println!("bicg {hq:x} {hs:x}");
}
