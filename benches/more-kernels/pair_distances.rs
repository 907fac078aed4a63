//! Weighted squared distances between all pairs of points, in a packed upper triangle.

use std::hint::black_box;

#[inline(never)]
pub fn distances(points: &[Vec<f32>], weights: &[f32], packed: &mut [f32]) {
    let n = points.len();
    packed.fill(0.0);
    let mut start = 0;
    for a in 0..n {
        let row = &mut packed[start..start + n - a - 1];
        for (axis, &w) in weights.iter().enumerate() {
            let here = points[a][axis];
            for b in a + 1..n {
                let d = points[b][axis] - here;
                row[b - a - 1] += w * d * d;
            }
        }
        start += n - a - 1;
    }
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let n: usize = black_box(800);
    let axes: usize = black_box(620);
    let trials: u32 = black_box(3);

    let mut seed = 213813;
    let mut points = vec![vec![0.0f32; axes]; n];
    for p in points.iter_mut() {
        for x in p.iter_mut() {
            *x = (xorshift(&mut seed) % 1000) as f32 / 250.0;
        }
    }
    let mut weights = vec![0.0f32; axes];
    let mut packed = vec![0.0f32; n * (n - 1) / 2];

    let mut sum = 0u64;
    for _ in 0..trials {
        for w in weights.iter_mut() {
            *w = 0.5 + (xorshift(&mut seed) % 64) as f32 / 64.0;
        }
        distances(&points, &weights, &mut packed);
        for d in &packed {
            sum = sum.wrapping_mul(6151).wrapping_add(d.to_bits() as u64);
        }
    }
    println!("pair_distances {sum:x}");
}
