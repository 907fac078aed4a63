//! Number-theoretic transform by decimation in frequency, leaving bit-reversed order.

use std::hint::black_box;

const PRIME: u64 = 998_244_353;

fn power(mut base: u64, mut exponent: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * base % PRIME;
        }
        base = base * base % PRIME;
        exponent >>= 1;
    }
    result
}

/// `roots[half + k]` is the k-th power of the root of order `2 * half`.
#[inline(never)]
pub fn transform(values: &mut [u64], roots: &[u64]) {
    let mut half = values.len() / 2;
    while half >= 1 {
        for group in values.chunks_exact_mut(2 * half) {
            let (low, high) = group.split_at_mut(half);
            for k in 0..half {
                let (u, v) = (low[k], high[k]);
                low[k] = (u + v) % PRIME;
                high[k] = (u + PRIME - v) * roots[half + k] % PRIME;
            }
        }
        half /= 2;
    }
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let n: usize = black_box(8192);
    let transforms: u32 = black_box(1000);

    let mut seed = 87109;
    let mut roots = vec![1u64; n];
    let mut half = 1;
    while half < n {
        let root = power(3, (PRIME - 1) / (2 * half as u64));
        for k in 1..half {
            roots[half + k] = roots[half + k - 1] * root % PRIME;
        }
        half *= 2;
    }
    let mut values = vec![0u64; n];
    for v in values.iter_mut() {
        *v = xorshift(&mut seed) as u64 % PRIME;
    }
    for _ in 0..transforms {
        transform(&mut values, &roots);
    }

    let mut sum = 0u64;
    for &v in &values {
        sum = sum.wrapping_mul(92821).wrapping_add(v);
    }
    println!("number_transform {sum:x}");
}
