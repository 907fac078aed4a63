//! Applies a Q12 gain to 16-bit audio and compresses each sample to one mu-law byte.

use std::hint::black_box;

const BIAS: i32 = 132;
const CLIP: i32 = 32635;

fn compress(sample: i32) -> u8 {
    let sign = if sample < 0 { 0x80 } else { 0 };
    let magnitude = sample.abs().min(CLIP) + BIAS;
    let exponent = 24 - magnitude.leading_zeros() as i32;
    let mantissa = (magnitude >> (exponent + 3)) & 0x0f;
    !((sign | (exponent << 4) | mantissa) as u8)
}

#[inline(never)]
fn kernel(pcm: &[i16], gain: i32, out: &mut [u8]) {
    for i in 0..pcm.len() {
        let scaled = (pcm[i] as i32 * gain + 2048) >> 12;
        out[i] = compress(scaled);
    }
}

fn main() {
    let samples: usize = black_box(80_000);
    let repeats: usize = black_box(16000);
    let mut seed = 711;
    let mut pcm = vec![0i16; samples];
    for s in pcm.iter_mut() {
        let quiet = next(&mut seed) % 8;
        *s = next(&mut seed) as i16 >> quiet;
    }
    let mut out = vec![0u8; samples];
    let mut hash = 0u32;
    for r in 0..repeats {
        kernel(&pcm, 3000 + (r % 2500) as i32, &mut out);
        hash = hash.wrapping_mul(37).wrapping_add(out[r % samples] as u32);
    }
    for &b in &out {
        hash = hash.wrapping_mul(37).wrapping_add(b as u32);
    }
    println!("mu_law {hash:x}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
