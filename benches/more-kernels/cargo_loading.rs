//! The most profitable load of crates under limits on both mass and volume.

use std::hint::black_box;

/// A crate is (mass, volume, profit).
#[inline(never)]
pub fn load(crates: &[(usize, usize, i32)], max_mass: usize, max_volume: usize) -> i32 {
    let cols = max_volume + 1;
    let mut profit = vec![0i32; (max_mass + 1) * cols];
    for &(mass, volume, gain) in crates {
        let mut m = max_mass;
        while m >= mass {
            let mut v = max_volume;
            while v >= volume {
                let with = profit[(m - mass) * cols + v - volume] + gain;
                if with > profit[m * cols + v] {
                    profit[m * cols + v] = with;
                }
                v -= 1;
            }
            m -= 1;
        }
    }
    profit[max_mass * cols + max_volume]
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let count: usize = black_box(120);
    let max_mass: usize = black_box(210);
    let max_volume: usize = black_box(245);
    let trucks: u32 = black_box(40);

    let mut seed = 31676;
    let mut crates = vec![(0usize, 0usize, 0i32); count];

    let mut sum = 0u64;
    for _ in 0..trucks {
        for c in crates.iter_mut() {
            let mass = 1 + next_random(&mut seed) % 16;
            let volume = 1 + next_random(&mut seed) % 20;
            *c = (mass as usize, volume as usize, (9 * mass + 7 * volume + next_random(&mut seed) % 60) as i32);
        }
        let best = load(&crates, max_mass, max_volume);
        sum = (sum ^ best as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    println!("cargo_loading {sum:x}");
}
