//! Several levels of the reversible 5/3 integer wavelet transform, by lifting.

use std::hint::black_box;

/// The length of `signal` must be a multiple of `1 << levels`.
#[inline(never)]
fn kernel(signal: &mut [i32], scratch: &mut [i32], levels: u32) {
    let mut n = signal.len();
    for _ in 0..levels {
        // Predict the odd samples from the even ones.
        for i in (1..n - 1).step_by(2) {
            signal[i] -= (signal[i - 1] + signal[i + 1]) >> 1;
        }
        signal[n - 1] -= signal[n - 2];
        // Update the even samples.
        signal[0] += (signal[1] + 1) >> 1;
        for i in (2..n).step_by(2) {
            signal[i] += (signal[i - 1] + signal[i + 1] + 2) >> 2;
        }
        let half = n / 2;
        for i in 0..half {
            scratch[i] = signal[2 * i];
            scratch[half + i] = signal[2 * i + 1];
        }
        signal[..n].copy_from_slice(&scratch[..n]);
        n = half;
    }
}

fn main() {
    let len: usize = black_box(12_800);
    let levels: u32 = black_box(6);
    let repeats: usize = black_box(11000);
    let mut seed = 53;
    let mut input = vec![0i32; len];
    let mut level = 0;
    for x in input.iter_mut() {
        level += (next(&mut seed) % 201) as i32 - 100;
        *x = level;
    }
    let mut signal = vec![0; len];
    let mut scratch = vec![0; len];
    let mut sum = 0i64;
    for r in 0..repeats {
        signal.copy_from_slice(&input);
        kernel(&mut signal, &mut scratch, levels);
        sum += signal[r % len] as i64;
    }
    let hash = signal.iter().fold(0i32, |h, &x| h.wrapping_mul(41).wrapping_add(x));
    println!("lifting_wavelet {sum} {hash}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
