//! Greenberg-Hastings automaton on a torus: a resting cell fires when enough neighbours do.

use std::hint::black_box;

const AROUND: [(i32, i32); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// Phase 0 is rest, phase 1 is firing and the others are recovery.
#[inline(never)]
pub fn tick(cells: &[Vec<u8>], after: &mut [Vec<u8>], phases: u8, threshold: u32) {
    let rows = cells.len() as i32;
    let cols = cells[0].len() as i32;
    for r in 0..rows {
        for c in 0..cols {
            let mut firing = 0;
            for &(dr, dc) in &AROUND {
                if cells[(r + dr).rem_euclid(rows) as usize][(c + dc).rem_euclid(cols) as usize] == 1 {
                    firing += 1;
                }
            }
            let phase = cells[r as usize][c as usize];
            after[r as usize][c as usize] = if phase == 0 {
                u8::from(firing >= threshold)
            } else if phase + 1 == phases {
                0
            } else {
                phase + 1
            };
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
    let rows: usize = black_box(490);
    let cols: usize = black_box(560);
    let phases: u8 = black_box(5);
    let ticks: u32 = black_box(80);

    let mut seed = 245489;
    let mut cells = vec![vec![0u8; cols]; rows];
    for row in cells.iter_mut() {
        for cell in row.iter_mut() {
            *cell = (xorshift(&mut seed) % phases as u32) as u8;
        }
    }
    let mut after = cells.clone();
    for _ in 0..ticks {
        tick(&cells, &mut after, phases, black_box(1));
        std::mem::swap(&mut cells, &mut after);
    }

    let mut sum = 0u64;
    for row in &cells {
        for &cell in row {
            sum = (sum ^ cell as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
        }
    }
    println!("excitable_medium {sum:x}");
}
