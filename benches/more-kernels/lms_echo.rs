//! Echo canceller: a least-mean-squares adaptive filter that learns the echo path sample by sample.

use std::hint::black_box;

#[inline(never)]
fn kernel(far: &[f32], mic: &[f32], weights: &mut [f32], residual: &mut [f32], mu: f32) {
    for (n, window) in far.windows(weights.len()).enumerate() {
        let estimate: f32 = window.iter().zip(weights.iter()).map(|(x, w)| x * w).sum();
        let error = mic[n] - estimate;
        for (w, x) in weights.iter_mut().zip(window.iter()) {
            *w += mu * error * x;
        }
        residual[n] = error;
    }
}

fn main() {
    let samples: usize = black_box(16_000);
    let taps: usize = black_box(96);
    let repeats: usize = black_box(170);
    let mut seed = 1960;
    let mut far = vec![0.0f32; samples + taps - 1];
    for x in far.iter_mut() {
        *x = noise(&mut seed);
    }
    let mut mic = vec![0.0f32; samples];
    for n in 0..samples {
        mic[n] = 0.6 * far[n + 70] - 0.25 * far[n + 11] + 0.02 * noise(&mut seed);
    }
    let mut weights = vec![0.0f32; taps];
    let mut residual = vec![0.0f32; samples];
    for _ in 0..repeats {
        kernel(&far, &mic, &mut weights, &mut residual, black_box(0.004));
    }
    let power: f64 = residual.iter().map(|&e| e as f64 * e as f64).sum();
    println!("lms_echo {power}");
}

/// Uniform between -1 and 1.
fn noise(seed: &mut u32) -> f32 {
    *seed = seed.wrapping_mul(747796405).wrapping_add(2891336453);
    (*seed >> 12) as f32 / 524288.0 - 1.0
}
