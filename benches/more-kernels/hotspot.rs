//! Transient temperature of a chip from its power map; cells on the edge reuse their own value as a neighbour.

use std::hint::black_box;

const AMBIENT: f32 = 45.0;

#[inline(never)]
fn kernel(temp: &[f32], power: &[f32], result: &mut [f32], rows: usize, cols: usize, step: f32) {
    let (rx, ry, rz) = (0.9, 1.1, 0.02);
    for r in 0..rows {
        for c in 0..cols {
            let i = r * cols + c;
            let t = temp[i];
            let north = if r > 0 { temp[i - cols] } else { t };
            let south = if r + 1 < rows { temp[i + cols] } else { t };
            let west = if c > 0 { temp[i - 1] } else { t };
            let east = if c + 1 < cols { temp[i + 1] } else { t };
            let flow = (north + south - 2.0 * t) * ry + (east + west - 2.0 * t) * rx + (AMBIENT - t) * rz;
            result[i] = t + step * (power[i] + flow);
        }
    }
}

fn main() {
    let rows: usize = black_box(300);
    let cols: usize = black_box(340);
    let repeats: usize = black_box(800);
    let mut seed = 61;
    let mut temp = vec![AMBIENT; rows * cols];
    let mut result = temp.clone();
    let mut power = vec![0.0f32; rows * cols];
    for p in power.iter_mut() {
        *p = 1.0 + noise(&mut seed);
    }
    for _ in 0..repeats {
        kernel(&temp, &power, &mut result, rows, cols, black_box(0.05));
        std::mem::swap(&mut temp, &mut result);
    }
    let hash = temp.iter().fold(0u64, |h, t| h.wrapping_mul(257).wrapping_add(t.to_bits() as u64));
    println!("hotspot {hash}");
}

/// Uniform between -1 and 1.
fn noise(seed: &mut u32) -> f32 {
    *seed = seed.wrapping_mul(747796405).wrapping_add(2891336453);
    (*seed >> 12) as f32 / 524288.0 - 1.0
}
