//! Least-significant-digit radix sort of signed 32-bit keys, a byte at a time.

use std::hint::black_box;

fn digit(key: i32, shift: u32) -> usize {
    (((key as u32 ^ 0x8000_0000) >> shift) & 255) as usize
}

#[inline(never)]
fn kernel(keys: &mut [i32], buffer: &mut [i32]) {
    for shift in (0..32).step_by(8) {
        let mut count = [0usize; 256];
        for &key in keys.iter() {
            count[digit(key, shift)] += 1;
        }
        for d in 1..256 {
            count[d] += count[d - 1];
        }
        for &key in keys.iter().rev() {
            let d = digit(key, shift);
            count[d] -= 1;
            buffer[count[d]] = key;
        }
        keys.copy_from_slice(buffer);
    }
}

fn main() {
    let n: usize = black_box(70_000);
    let repeats: usize = black_box(530);
    let mut seed = 1887;
    let mut input = vec![0i32; n];
    for key in input.iter_mut() {
        *key = ((next(&mut seed) << 12) ^ next(&mut seed)) as i32;
    }
    let mut keys = vec![0; n];
    let mut buffer = vec![0; n];
    for _ in 0..repeats {
        keys.copy_from_slice(&input);
        kernel(&mut keys, &mut buffer);
    }
    assert!(keys.windows(2).all(|pair| pair[0] <= pair[1]));
    let hash = keys.iter().fold(0i64, |h, &k| h.wrapping_mul(8191).wrapping_add(k as i64));
    println!("radix_sort {hash}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
