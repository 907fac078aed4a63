//! One-dimensional shallow water equations by the Lax-Friedrichs scheme, between reflecting walls.

use std::hint::black_box;

const G: f64 = 9.81;

fn flux(depth: f64, discharge: f64) -> (f64, f64) {
    (discharge, discharge * discharge / depth + 0.5 * G * depth * depth)
}

#[inline(never)]
fn kernel(h: &mut [f64], q: &mut [f64], ratio: f64, steps: usize) {
    let n = h.len();
    let mut next_h = vec![0.0; n];
    let mut next_q = vec![0.0; n];
    let mut t = 0;
    while t < steps {
        let mut i = 1;
        while i < n - 1 {
            let left = flux(h[i - 1], q[i - 1]);
            let right = flux(h[i + 1], q[i + 1]);
            next_h[i] = 0.5 * (h[i - 1] + h[i + 1]) - 0.5 * ratio * (right.0 - left.0);
            next_q[i] = 0.5 * (q[i - 1] + q[i + 1]) - 0.5 * ratio * (right.1 - left.1);
            i += 1;
        }
        next_h[0] = next_h[1];
        next_q[0] = -next_q[1];
        next_h[n - 1] = next_h[n - 2];
        next_q[n - 1] = -next_q[n - 2];
        h.copy_from_slice(&next_h);
        q.copy_from_slice(&next_q);
        t += 1;
    }
}

fn main() {
    let cells: usize = black_box(5000);
    let steps: usize = black_box(200);
    let repeats: usize = black_box(250);
    let mut seed = 9;
    let mut h = vec![0.0; cells];
    let mut q = vec![0.0; cells];
    for i in 0..cells {
        let level = if i < cells / 3 { 2.0 } else { 1.0 };
        h[i] = level + 0.05 * uniform(&mut seed);
        q[i] = 0.01 * uniform(&mut seed);
    }
    for _ in 0..repeats {
        kernel(&mut h, &mut q, black_box(0.1), steps);
    }
    let energy: f64 = h.iter().zip(q.iter()).map(|(h, q)| q * q / h + G * h * h).sum();
    println!("shallow_water {energy}");
}

/// Uniform between 0 and 1.
fn uniform(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(22695477).wrapping_add(1);
    (*seed >> 6) as f64 / 67108864.0
}
