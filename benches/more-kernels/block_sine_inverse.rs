//! Inverse 4x4 sine transform of residual blocks, added to a predicted picture.

use std::hint::black_box;

static SINE: [[i32; 4]; 4] = [[29, 55, 74, 84], [74, 74, 0, -74], [84, -29, -74, 55], [55, -84, 74, -29]];

/// Transforms the columns and transposes, so two calls make the full transform.
fn pass(block: &[[i32; 4]; 4], bits: u32) -> [[i32; 4]; 4] {
    let mut result = [[0; 4]; 4];
    for col in 0..4 {
        for pos in 0..4 {
            let dot: i32 = (0..4).map(|f| SINE[f][pos] * block[f][col]).sum();
            result[col][pos] = (dot + (1 << bits) / 2) >> bits;
        }
    }
    result
}

#[inline(never)]
pub fn reconstruct(levels: &[i16], step: i32, predicted: &[u8], picture: &mut [u8], width: usize) {
    let across = width / 4;
    for (b, coded) in levels.chunks_exact(16).enumerate() {
        let mut block = [[0i32; 4]; 4];
        for k in 0..16 {
            block[k / 4][k % 4] = coded[k] as i32 * step;
        }
        let half = pass(&block, 7);
        let residual = pass(&half, 12);
        let corner = b / across * 4 * width + b % across * 4;
        for r in 0..4 {
            for c in 0..4 {
                let p = corner + r * width + c;
                picture[p] = (predicted[p] as i32 + residual[r][c]).clamp(0, 255) as u8;
            }
        }
    }
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let width: usize = black_box(640);
    let height: usize = black_box(432);
    let pictures: usize = black_box(200);

    let mut seed = 71271;
    let mut levels = vec![0i16; width * height];
    let mut predicted = vec![0u8; width * height];
    let mut picture = predicted.clone();
    for p in 0..width * height {
        levels[p] = (rand(&mut seed) % 41) as i16 - 20;
        predicted[p] = rand(&mut seed) as u8;
    }

    let mut sum = 0u64;
    for n in 0..pictures {
        reconstruct(&levels, 16 + (n % 24) as i32, &predicted, &mut picture, width);
        sum = sum.wrapping_mul(6151).wrapping_add(picture[n] as u64);
    }
    for &p in &picture {
        sum = sum.wrapping_mul(6151).wrapping_add(p as u64);
    }
    println!("block_sine_inverse {sum:x}");
}
