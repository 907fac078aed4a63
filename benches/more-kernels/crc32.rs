//! Table-driven CRC-32 of each packet in a buffer of packets of varying length.

use std::hint::black_box;

fn make_table() -> [u32; 256] {
    let mut table = [0; 256];
    for n in 0..256 {
        let mut c = n as u32;
        for _ in 0..8 {
            c = if c & 1 != 0 { 0xedb8_8320 ^ (c >> 1) } else { c >> 1 };
        }
        table[n] = c;
    }
    table
}

#[inline(never)]
fn kernel(data: &[u8], offsets: &[usize], table: &[u32; 256], sums: &mut [u32]) {
    for (sum, bounds) in sums.iter_mut().zip(offsets.windows(2)) {
        let mut crc = u32::MAX;
        for &byte in &data[bounds[0]..bounds[1]] {
            crc = table[((crc ^ byte as u32) & 0xff) as usize] ^ (crc >> 8);
        }
        *sum = !crc;
    }
}

fn main() {
    let packets: usize = black_box(600);
    let repeats: usize = black_box(200);
    let mut seed = 802;
    let mut offsets = vec![0usize; packets + 1];
    for p in 0..packets {
        offsets[p + 1] = offsets[p] + 60 + next(&mut seed) as usize % 1440;
    }
    let mut data = vec![0u8; offsets[packets]];
    for b in data.iter_mut() {
        *b = next(&mut seed) as u8;
    }
    let table = make_table();
    let mut sums = vec![0u32; packets];
    let mut all = 0u32;
    for r in 0..repeats {
        data[offsets[r % packets]] ^= 1;
        kernel(&data, &offsets, &table, &mut sums);
        all = sums.iter().fold(all, |h, &s| h.rotate_left(1).wrapping_add(s));
    }
    println!("crc32 {all:08x}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
