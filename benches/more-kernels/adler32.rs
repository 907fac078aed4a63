//! Adler-32 checksum, reducing the sums once per block.

use std::hint::black_box;

const MODULUS: u32 = 65521;
/// The longest block for which the sums fit in 32 bits.
const BLOCK: usize = 5552;

#[inline(never)]
fn kernel(data: &[u8]) -> u32 {
    let mut a = 1u32;
    let mut b = 0u32;
    for block in data.chunks(BLOCK) {
        for &byte in block {
            a += u32::from(byte);
            b += a;
        }
        a %= MODULUS;
        b %= MODULUS;
    }
    (b << 16) | a
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let n: usize = black_box(400_000);
    let reps: usize = black_box(1800);

    let mut seed = 1950;
    let mut data = vec![0u8; n];
    for b in data.iter_mut() {
        *b = (next(&mut seed) >> 12) as u8;
    }
    let mut check = 0u32;
    for rep in 0..reps {
        check = check.rotate_left(1) ^ kernel(&data);
        data[rep * 331 % n] = check as u8;
    }
    println!("adler32 {check:08x}");
}
