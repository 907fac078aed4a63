//! Allen-Cahn separation of two phases in a block of alloy.

use std::hint::black_box;

type Block = Vec<Vec<Vec<f32>>>;

#[inline(never)]
pub fn evolve(phi: &Block, next: &mut Block, dt: f32, tension: f32) {
    for z in 1..phi.len() - 1 {
        for y in 1..phi[z].len() - 1 {
            for x in 1..phi[z][y].len() - 1 {
                let p = phi[z][y][x];
                let around = phi[z][y][x - 1]
                    + phi[z][y][x + 1]
                    + phi[z][y - 1][x]
                    + phi[z][y + 1][x]
                    + phi[z - 1][y][x]
                    + phi[z + 1][y][x];
                next[z][y][x] = p + dt * (tension * (around - 6.0 * p) + p - p * p * p);
            }
        }
    }
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let layers: usize = black_box(84);
    let rows: usize = black_box(96);
    let cols: usize = black_box(122);
    let steps: u32 = black_box(150);

    let mut seed = 229651;
    let mut phi = vec![vec![vec![0.0f32; cols]; rows]; layers];
    for z in 0..layers {
        for y in 0..rows {
            for x in 0..cols {
                phi[z][y][x] = (rand(&mut seed) % 1000) as f32 * 0.001 - 0.4995;
            }
        }
    }
    let mut next = phi.clone();
    for _ in 0..steps {
        evolve(&phi, &mut next, black_box(0.1), black_box(0.8));
        std::mem::swap(&mut phi, &mut next);
    }
    let mut sum = 0u64;
    for layer in &phi {
        for row in layer {
            for p in row {
                sum = sum.wrapping_mul(92821).wrapping_add(p.to_bits() as u64);
            }
        }
    }
    println!("phase_field {sum:x}");
}
