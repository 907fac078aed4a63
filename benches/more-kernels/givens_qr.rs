//! Reduces a tall matrix to upper triangular form by Givens rotations.

use std::hint::black_box;

#[inline(never)]
pub fn triangularise(a: &mut [f64], rows: usize, cols: usize) {
    for r in 1..rows {
        for d in 0..cols.min(r) {
            let (x, y) = (a[d * cols + d], a[r * cols + d]);
            if y == 0.0 {
                continue;
            }
            let radius = (x * x + y * y).sqrt();
            let (cos, sin) = (x / radius, y / radius);
            a[d * cols + d] = radius;
            a[r * cols + d] = 0.0;
            for c in d + 1..cols {
                let upper = a[d * cols + c];
                let lower = a[r * cols + c];
                a[d * cols + c] = cos * upper + sin * lower;
                a[r * cols + c] = cos * lower - sin * upper;
            }
        }
    }
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let rows: usize = black_box(6000);
    let cols: usize = black_box(450);
    let fits: u32 = black_box(1);

    let mut seed = 190056;
    let mut a = vec![0.0f64; rows * cols];

    let mut sum = 0u64;
    for _ in 0..fits {
        for v in a.iter_mut() {
            *v = (next_random(&mut seed) % 20_000) as f64 * 1e-4 - 0.99995;
        }
        triangularise(&mut a, rows, cols);
        for v in &a[..cols * cols] {
            sum = sum.wrapping_mul(6151).wrapping_add(v.to_bits());
        }
    }
    println!("givens_qr {sum:x}");
}
