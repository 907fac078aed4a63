//! Narrow-band beamformer: the output power of an antenna array for each set of complex steering weights.

use std::hint::black_box;

type Complex = (f32, f32);

fn mul_conj(a: Complex, b: Complex) -> Complex {
    (a.0 * b.0 + a.1 * b.1, a.1 * b.0 - a.0 * b.1)
}

#[inline(never)]
fn kernel(channels: &[Vec<Complex>], weights: &[Vec<Complex>], beam: &mut [Complex], power: &mut [f32]) {
    for (b, steering) in weights.iter().enumerate() {
        beam.fill((0.0, 0.0));
        for (channel, &w) in channels.iter().zip(steering.iter()) {
            for t in 0..beam.len() {
                let (re, im) = mul_conj(channel[t], w);
                beam[t].0 += re;
                beam[t].1 += im;
            }
        }
        let energy: f32 = beam.iter().map(|&(re, im)| re * re + im * im).sum();
        power[b] = energy / beam.len() as f32;
    }
}

fn random_rows(rows: usize, len: usize, seed: &mut u32) -> Vec<Vec<Complex>> {
    let mut out = vec![vec![(0.0, 0.0); len]; rows];
    for i in 0..rows {
        for j in 0..len {
            out[i][j] = (noise(seed), noise(seed));
        }
    }
    out
}

fn main() {
    let antennas: usize = black_box(16);
    let beams: usize = black_box(45);
    let samples: usize = black_box(1500);
    let repeats: usize = black_box(220);
    let mut seed = 360;
    let channels = random_rows(antennas, samples, &mut seed);
    let mut beam = vec![(0.0, 0.0); samples];
    let mut power = vec![0.0; beams];
    let mut total = 0.0;
    for _ in 0..repeats {
        let weights = random_rows(beams, antennas, &mut seed);
        kernel(&channels, &weights, &mut beam, &mut power);
        for &p in &power {
            total += p as f64;
        }
    }
    println!("beamformer {total}");
}

/// Uniform between -1 and 1.
fn noise(seed: &mut u32) -> f32 {
    *seed = seed.wrapping_mul(747796405).wrapping_add(2891336453);
    (*seed >> 12) as f32 / 524288.0 - 1.0
}
