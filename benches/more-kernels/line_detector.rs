//! Strongest response to four 3x3 masks for thin horizontal, vertical and diagonal lines.

use std::hint::black_box;

const MASKS: [[i16; 9]; 4] = [
    [-1, -1, -1, 2, 2, 2, -1, -1, -1],
    [-1, 2, -1, -1, 2, -1, -1, 2, -1],
    [2, -1, -1, -1, 2, -1, -1, -1, 2],
    [-1, -1, 2, -1, 2, -1, 2, -1, -1],
];

#[inline(never)]
pub fn detect(scan: &[Vec<u8>], lines: &mut [Vec<u8>]) {
    for r in 0..scan.len() - 2 {
        for c in 0..scan[r].len() - 2 {
            let mut strongest = 0;
            for mask in &MASKS {
                let mut response = 0;
                for k in 0..9 {
                    response += mask[k] * i16::from(scan[r + k / 3][c + k % 3]);
                }
                if response > strongest {
                    strongest = response;
                }
            }
            lines[r][c] = (strongest / 6) as u8;
        }
    }
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let rows: usize = black_box(850);
    let cols: usize = black_box(1100);
    let pages: usize = black_box(100);

    let mut seed = 134623;
    let mut scan = vec![vec![0u8; cols]; rows];
    for r in 0..rows {
        for c in 0..cols {
            let ink = if r % 31 == 0 || (r + c) % 47 == 0 { 200 } else { 20 };
            scan[r][c] = ink + (rand(&mut seed) % 30) as u8;
        }
    }
    let mut lines = vec![vec![0u8; cols - 2]; rows - 2];

    let mut sum = 0u64;
    for page in 0..pages {
        scan[9][page % 1000 + 1] = 240;
        detect(&scan, &mut lines);
        sum = sum.wrapping_mul(92821).wrapping_add(lines[8][page % 1000] as u64);
    }
    for row in &lines {
        for &v in row {
            sum = sum.wrapping_mul(92821).wrapping_add(v as u64);
        }
    }
    println!("line_detector {sum:x}");
}
