//! A long `match` in a loop.

use std::hint::black_box;

#[inline(never)]
fn work(code: &[u32]) -> u64 {
    let (mut a, mut b, mut registers) = (1u64, 2u64, [0u64; 8]);
    for &word in &code[..512] {
        match word % 16 {
            0 => a += b,
            1 => a ^= b << 3,
            2 => b = a / 3,
            3 => (a, b) = (b, a),
            4 | 5 => registers[a as usize % 8] = b,
            6 => a = registers[b as usize % 8],
            7 => a = a.rotate_left(9),
            8 => b += 7,
            9 => continue,
            10..=12 => b *= 5,
            13 if a > b => a -= b,
            _ => a += u64::from(word),
        }
    }
    a ^ b
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(150000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data)) as u64;
    }
    println!("{digest}");
}
