//! The widest bottleneck between every pair of routers in a network.

use std::hint::black_box;

#[inline(never)]
pub fn widen(width: &mut [Vec<u32>]) {
    let n = width.len();
    for hub in 0..n {
        for from in 0..n {
            let first = width[from][hub];
            if from != hub && first > 0 {
                for to in 0..n {
                    width[from][to] = width[from][to].max(first.min(width[hub][to]));
                }
            }
        }
    }
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let n: usize = black_box(840);
    let networks: u32 = black_box(2);

    let mut seed = 23757;
    let mut width = vec![vec![0u32; n]; n];

    let mut sum = 0u64;
    for _ in 0..networks {
        for row in width.iter_mut() {
            for link in row.iter_mut() {
                *link = if xorshift(&mut seed) % 10 == 0 { xorshift(&mut seed) % 40_000 } else { 0 };
            }
        }
        widen(&mut width);
        for row in &width {
            for &w in row {
                sum = sum.wrapping_mul(6151).wrapping_add(w as u64);
            }
        }
    }
    println!("widest_path {sum:x}");
}
