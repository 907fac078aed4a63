//! Expected search cost of the optimal binary search tree, with the root of every subtree.

use std::hint::black_box;

/// `p[1..=n]` are the weights of the keys and `q[0..=n]` those of the gaps between them.
#[inline(never)]
fn kernel(p: &[f64], q: &[f64], n: usize, root: &mut [Vec<usize>]) -> f64 {
    let mut e = vec![vec![0.0; n + 1]; n + 2];
    let mut w = vec![vec![0.0; n + 1]; n + 2];
    for i in 1..=n + 1 {
        e[i][i - 1] = q[i - 1];
        w[i][i - 1] = q[i - 1];
    }
    for l in 1..=n {
        for i in 1..=n - l + 1 {
            let j = i + l - 1;
            e[i][j] = f64::INFINITY;
            w[i][j] = w[i][j - 1] + p[j] + q[j];
            for r in i..=j {
                let t = e[i][r - 1] + e[r + 1][j] + w[i][j];
                if t < e[i][j] {
                    e[i][j] = t;
                    root[i][j] = r;
                }
            }
        }
    }
    e[1][n]
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(330);
    let reps: usize = black_box(15);

    let mut state = 15;
    let mut p = vec![0.0; n + 1];
    let mut q = vec![0.0; n + 1];
    let mut root = vec![vec![0usize; n + 1]; n + 1];
    let mut cost = 0.0;
    let mut roots = 0;
    for _ in 0..reps {
        for i in 0..=n {
            p[i] = uniform(&mut state);
            q[i] = 0.3 * uniform(&mut state);
        }
        cost += kernel(&p, &q, n, &mut root);
        roots += root[1].iter().sum::<usize>();
    }
    println!("optimal_bst {:.6} {}", cost, roots);
}
