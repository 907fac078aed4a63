//! Weighted 27-point smoothing of a three-dimensional grid held in nested vectors.

use std::hint::black_box;

type Grid = Vec<Vec<Vec<f64>>>;

#[inline(never)]
fn kernel(n: usize, weight: &[[[f64; 3]; 3]; 3], src: &Grid, dst: &mut Grid) {
    for z in 1..=n {
        for y in 1..=n {
            for x in 1..=n {
                let mut sum = 0.0;
                for dz in 0..3 {
                    for dy in 0..3 {
                        for dx in 0..3 {
                            sum += weight[dz][dy][dx] * src[z + dz - 1][y + dy - 1][x + dx - 1];
                        }
                    }
                }
                dst[z][y][x] = sum;
            }
        }
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(52);
    let reps: usize = black_box(62);

    let side: f64 = black_box(0.2);
    let axis = [side, 1.0 - 2.0 * side, side];
    let mut weight = [[[0.0; 3]; 3]; 3];
    for i in 0..27 {
        weight[i / 9][i / 3 % 3][i % 3] = axis[i / 9] * axis[i / 3 % 3] * axis[i % 3];
    }
    let mut state = 27;
    let mut a: Grid = vec![vec![vec![0.0; n + 2]; n + 2]; n + 2];
    for plane in a.iter_mut() {
        for row in plane.iter_mut() {
            for v in row.iter_mut() {
                *v = 1.0 + uniform(&mut state);
            }
        }
    }
    let mut b = a.clone();
    for _ in 0..reps {
        kernel(n, &weight, &a, &mut b);
        kernel(n, &weight, &b, &mut a);
    }
    let mut sum = 0.0;
    for plane in &a {
        for row in plane {
            sum += row.iter().sum::<f64>();
        }
    }
    println!("stencil_27 {sum:e}");
}
