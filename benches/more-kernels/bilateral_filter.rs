//! Edge-preserving smoothing of a depth map, mirrored at the borders.

use std::hint::black_box;

fn mirror(i: isize, len: usize) -> usize {
    if i < 0 {
        (-i) as usize
    } else if i as usize >= len {
        2 * len - 2 - i as usize
    } else {
        i as usize
    }
}

#[inline(never)]
pub fn filter(depth: &[Vec<f32>], reach: isize, falloff: &[f32], out: &mut [Vec<f32>]) {
    let (rows, cols) = (depth.len(), depth[0].len());
    for r in 0..rows {
        for c in 0..cols {
            let centre = depth[r][c];
            let (mut total, mut mass) = (0.0, 0.0);
            for dr in -reach..=reach {
                let line = &depth[mirror(r as isize + dr, rows)];
                for dc in -reach..=reach {
                    let v = line[mirror(c as isize + dc, cols)];
                    let likeness = (1.0 - 0.2 * (v - centre).abs()).max(0.0);
                    let w = likeness * falloff[(dr * dr + dc * dc) as usize];
                    total += w * v;
                    mass += w;
                }
            }
            out[r][c] = total / mass;
        }
    }
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let rows: usize = black_box(576);
    let cols: usize = black_box(820);
    let reach: isize = black_box(2);
    let passes: u32 = black_box(8);

    let mut seed = 102947;
    let mut falloff = vec![0.0f32; (2 * reach * reach + 1) as usize];
    for d in 0..falloff.len() {
        falloff[d] = 3.0 / (3 + d) as f32;
    }
    let mut depth = vec![vec![0.0f32; cols]; rows];
    let mut out = depth.clone();
    for r in 0..rows {
        for c in 0..cols {
            depth[r][c] = (5 + (r / 50 + c / 70) % 4 * 6) as f32 + (rand(&mut seed) % 200) as f32 * 0.01;
        }
    }
    for _ in 0..passes {
        filter(&depth, reach, &falloff, &mut out);
        std::mem::swap(&mut depth, &mut out);
    }
    let mut sum = 0u64;
    for row in &depth {
        for v in row {
            sum = (sum ^ v.to_bits() as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
        }
    }
    println!("bilateral_filter {sum:x}");
}
