//! Seismic shear waves in layered rock, on a staggered grid of velocity and stress.

use std::hint::black_box;

type Grid = Vec<Vec<f64>>;

#[inline(never)]
pub fn advance(stiffness: &[f64], lightness: f64, vel: &mut Grid, sx: &mut Grid, sz: &mut Grid) {
    let (depth, span) = (vel.len(), vel[0].len());
    for z in 0..depth - 1 {
        let mu = stiffness[z];
        for x in 0..span - 1 {
            sx[z][x] += mu * (vel[z][x + 1] - vel[z][x]);
            sz[z][x] += mu * (vel[z + 1][x] - vel[z][x]);
        }
    }
    for z in 1..depth - 1 {
        for x in 1..span - 1 {
            let force = sx[z][x] - sx[z][x - 1] + sz[z][x] - sz[z - 1][x];
            vel[z][x] += lightness * force;
        }
    }
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let depth: usize = black_box(360);
    let span: usize = black_box(470);
    let ticks: u32 = black_box(600);

    let mut seed = 221732;
    let mut vel = vec![vec![0.0f64; span]; depth];
    let mut sx = vel.clone();
    let mut sz = vel.clone();
    let mut stiffness = vec![0.0; depth];
    for z in 0..depth {
        stiffness[z] = 0.3 + 0.04 * (z / 60) as f64;
        for x in 0..span {
            vel[z][x] = (next_random(&mut seed) % 1000) as f64 * 1e-3 - 0.4995;
        }
    }
    for _ in 0..ticks {
        advance(&stiffness, black_box(0.6), &mut vel, &mut sx, &mut sz);
    }

    let mut sum = 0u64;
    for row in &vel {
        for v in row {
            sum = (sum ^ v.to_bits()).wrapping_mul(0x100_0000_01b3).rotate_left(3);
        }
    }
    println!("shear_wave {sum:x}");
}
