//! Smooths a spectrum by fitting a parabola to a sliding window.

use std::hint::black_box;

#[inline(never)]
pub fn smooth(raw: &[f64], weights: &[f64], fitted: &mut [f64]) {
    for (window, out) in raw.windows(weights.len()).zip(fitted.iter_mut()) {
        *out = window.iter().zip(weights).map(|(x, w)| x * w).sum();
    }
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let points: usize = black_box(26_000);
    let reach: usize = black_box(25);
    let scans: u32 = black_box(300);

    let mut seed = 95028;
    let m = reach as f64;
    let mut weights = vec![0.0; 2 * reach + 1];
    for (k, w) in weights.iter_mut().enumerate() {
        let d = k as f64 - m;
        *w = 3.0 * (3.0 * m * m + 3.0 * m - 1.0 - 5.0 * d * d) / ((4.0 * m * m - 1.0) * (2.0 * m + 3.0));
    }
    let mut raw = vec![0.0; points];
    for v in raw.iter_mut() {
        *v = 20.0 + (next_random(&mut seed) % 5000) as f64 / 700.0;
    }
    let mut fitted = vec![0.0f64; points - 2 * reach];
    for _ in 0..scans {
        smooth(black_box(&raw), &weights, &mut fitted);
    }

    let mut sum = 0u64;
    for v in &fitted {
        sum = sum.wrapping_mul(6151).wrapping_add(v.to_bits());
    }
    println!("savitzky_golay {sum:x}");
}
