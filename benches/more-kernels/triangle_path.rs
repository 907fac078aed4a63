//! Largest sum on a path down a triangle of numbers, working upwards in two alternating rows.

use std::hint::black_box;

/// Row `r` of the packed triangle starts at `r * (r + 1) / 2`.
#[inline(never)]
fn kernel(triangle: &[i32], rows: usize) -> i64 {
    let mut best = vec![vec![0i64; rows + 1]; 2];
    for r in (0..rows).rev() {
        let start = r * (r + 1) / 2;
        for c in 0..=r {
            let left = best[(r + 1) % 2][c];
            let right = best[(r + 1) % 2][c + 1];
            best[r % 2][c] = triangle[start + c] as i64 + left.max(right);
        }
    }
    best[0][0]
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let rows: usize = black_box(800);
    let reps: usize = black_box(500);

    let mut seed = 67;
    let mut triangle = vec![0i32; rows * (rows + 1) / 2];
    for v in &mut triangle {
        *v = (next(&mut seed) % 10_000) as i32;
    }
    let mut total = 0;
    for rep in 0..reps {
        triangle[rep % 55] += 7;
        total += kernel(&triangle, rows);
    }
    println!("triangle_path {total}");
}
