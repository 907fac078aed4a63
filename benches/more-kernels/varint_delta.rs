//! Packs a series of timestamps as zigzag-coded differences in variable-length bytes.

use std::hint::black_box;

fn zigzag(v: i64) -> u64 {
    ((v << 1) ^ (v >> 63)) as u64
}

/// Returns the number of bytes written.
#[inline(never)]
fn kernel(values: &[i64], out: &mut [u8]) -> usize {
    let mut pos = 0;
    let mut previous = 0;
    for &value in values {
        let mut rest = zigzag(value - previous);
        previous = value;
        while rest >= 0x80 {
            out[pos] = (rest & 0x7f) as u8 | 0x80;
            pos += 1;
            rest >>= 7;
        }
        out[pos] = rest as u8;
        pos += 1;
    }
    pos
}

fn main() {
    let n: usize = black_box(100_000);
    let repeats: usize = black_box(860);
    let mut seed = 128;
    let mut values = vec![0i64; n];
    let mut now = 1_700_000_000_000i64;
    for v in values.iter_mut() {
        let spread = match next(&mut seed) % 16 {
            0 => 2_000_000,
            1..=3 => 5000,
            _ => 60,
        };
        now += (next(&mut seed) % spread) as i64 - 10;
        *v = now;
    }
    let mut out = vec![0u8; 10 * n];
    let mut len = 0;
    for _ in 0..repeats {
        len = kernel(black_box(&values), &mut out);
    }
    let hash = out[..len].iter().fold(0u32, |h, &b| h.wrapping_mul(131).wrapping_add(b as u32));
    println!("varint_delta {len} {hash:x}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
