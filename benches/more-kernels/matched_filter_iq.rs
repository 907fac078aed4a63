//! Matched filter for a radar chirp on interleaved I/Q samples, giving the power at each delay.

use std::hint::black_box;

#[inline(never)]
fn kernel(rx: &[f32], pulse: &[f32], power: &mut [f32]) {
    let len = pulse.len() / 2;
    for delay in 0..power.len() {
        let mut re = 0.0;
        let mut im = 0.0;
        for k in 0..len {
            let xr = rx[2 * (delay + k)];
            let xi = rx[2 * (delay + k) + 1];
            let pr = pulse[2 * k];
            let pi = pulse[2 * k + 1];
            re += xr * pr + xi * pi;
            im += xi * pr - xr * pi;
        }
        power[delay] = re * re + im * im;
    }
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let gates: usize = black_box(6000);
    let len: usize = black_box(100);
    let reps: usize = black_box(300);

    let mut pulse = vec![0.0f32; 2 * len];
    for k in 0..len {
        let phase = 1.5 * (k * k) as f32 / len as f32;
        pulse[2 * k] = phase.cos();
        pulse[2 * k + 1] = phase.sin();
    }
    let mut rng = 9_400;
    let mut rx = vec![0.0f32; 2 * (gates + len)];
    for v in rx.iter_mut() {
        *v = (xorshift(&mut rng) >> 20) as f32 / 2048.0 - 1.0;
    }
    let mut power = vec![0.0f32; gates];
    for _ in 0..reps {
        kernel(black_box(&rx), &pulse, &mut power);
    }
    let mut hash = 0u64;
    for p in &power {
        hash = hash.wrapping_mul(8191).wrapping_add(p.to_bits() as u64);
    }
    println!("matched_filter_iq {hash:x}");
}
