//! Three-point Jacobi averaging along a rod, keeping the two time levels in rows `t % 2`.

use std::hint::black_box;

#[inline(never)]
fn kernel(steps: usize, n: usize, u: &mut [Vec<f64>]) {
    for t in 0..steps {
        let cur = t % 2;
        let nxt = (t + 1) % 2;
        for i in 1..n - 1 {
            u[nxt][i] = (u[cur][i - 1] + u[cur][i] + u[cur][i + 1]) * 0.33333;
        }
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(10_000);
    let steps: usize = black_box(200);
    let reps: usize = black_box(130);

    let mut state = 1845;
    let mut u = vec![vec![0.0; n]; 2];
    let mut sum = 0.0;
    for _ in 0..reps {
        for i in 0..n {
            let v = 1.0 + uniform(&mut state);
            u[0][i] = v;
            u[1][i] = v;
        }
        kernel(steps, n, &mut u);
        sum += u[steps % 2].iter().sum::<f64>();
    }
    println!("jacobi_1d {sum:e}");
}
