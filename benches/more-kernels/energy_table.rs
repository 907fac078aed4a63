//! Cumulative table of squared pixel values, built along the rows and then down the columns.

use std::hint::black_box;

#[inline(never)]
pub fn accumulate(pixels: &[Vec<u16>], table: &mut [Vec<u64>]) {
    for (line, totals) in pixels.iter().zip(table.iter_mut()) {
        let mut running = 0;
        for (&p, t) in line.iter().zip(totals.iter_mut()) {
            running += u64::from(p) * u64::from(p);
            *t = running;
        }
    }
    for r in 1..table.len() {
        for c in 0..table[r].len() {
            table[r][c] += table[r - 1][c];
        }
    }
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let rows: usize = black_box(450);
    let cols: usize = black_box(600);
    let exposures: usize = black_box(600);

    let mut seed = 110866;
    let mut pixels = vec![vec![0u16; cols]; rows];
    for line in pixels.iter_mut() {
        for p in line.iter_mut() {
            *p = (random(&mut seed) % 4096) as u16;
        }
    }
    let mut table = vec![vec![0u64; cols]; rows];

    let mut sum = 0u64;
    for e in 0..exposures {
        pixels[e % rows][e % cols] ^= 21;
        accumulate(&pixels, &mut table);
        sum = sum.wrapping_mul(92821).wrapping_add(table[rows - 1][cols - 1]);
    }
    for line in &table {
        for &t in line {
            sum = sum.wrapping_mul(92821).wrapping_add(t);
        }
    }
    println!("energy_table {sum:x}");
}
