//! Successive over-relaxation of Poisson's equation, tracking the largest residual of a sweep.

use std::hint::black_box;

#[inline(never)]
fn kernel(omega: f64, g: &mut Vec<Vec<f64>>, source: &Vec<Vec<f64>>) -> f64 {
    let rows = g.len();
    let cols = g[0].len();
    let mut worst = 0.0;
    let mut i = 1;
    while i < rows - 1 {
        let mut j = 1;
        while j < cols - 1 {
            let residual = g[i - 1][j] + g[i + 1][j] + g[i][j - 1] + g[i][j + 1] - 4.0 * g[i][j] - source[i][j];
            g[i][j] += 0.25 * omega * residual;
            if residual.abs() > worst {
                worst = residual.abs();
            }
            j += 1;
        }
        i += 1;
    }
    worst
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn random_matrix(rows: usize, cols: usize, mut state: u64) -> Vec<Vec<f64>> {
    let mut m = vec![vec![0.0; cols]; rows];
    for i in 0..rows {
        for j in 0..cols {
            m[i][j] = uniform(&mut state) - 0.5;
        }
    }
    m
}

fn main() {
    let rows: usize = black_box(280);
    let cols: usize = black_box(340);
    let reps: usize = black_box(300);

    let mut g = random_matrix(rows, cols, 50);
    let source = random_matrix(rows, cols, 51);
    let mut residual = 0.0;
    for _ in 0..reps {
        residual = kernel(black_box(1.25), &mut g, &source);
    }
    let mut sum = 0.0;
    for row in g.iter() {
        for v in row.iter() {
            sum += *v;
        }
    }
    println!("sor_poisson {residual:e} {sum:e}");
}
