//! IMA-style ADPCM encoder: two 4-bit codes per byte from 16-bit samples.

use std::hint::black_box;

const INDEX_CHANGE: [i32; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

#[inline(never)]
fn kernel(pcm: &[i16], steps: &[i32; 89], out: &mut [u8]) -> i32 {
    let mut predicted = 0i32;
    let mut index = 0i32;
    for (i, &sample) in pcm.iter().enumerate() {
        let mut step = steps[index as usize];
        let mut diff = sample as i32 - predicted;
        let negative = diff < 0;
        if negative {
            diff = -diff;
        }
        let mut code = 0u8;
        let mut delta = step >> 3;
        for bit in (0..3).rev() {
            if diff >= step {
                code |= 1 << bit;
                diff -= step;
                delta += step;
            }
            step >>= 1;
        }
        index = (index + INDEX_CHANGE[code as usize]).clamp(0, 88);
        if negative {
            predicted -= delta;
            code |= 8;
        } else {
            predicted += delta;
        }
        predicted = predicted.clamp(-32768, 32767);
        if i % 2 == 0 {
            out[i / 2] = code;
        } else {
            out[i / 2] |= code << 4;
        }
    }
    predicted
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(64_000);
    let reps: usize = black_box(460);

    let mut steps = [0i32; 89];
    let mut size = 7.0f64;
    for s in steps.iter_mut() {
        *s = (size as i32).min(32767);
        size *= 1.101;
    }
    let mut rng = 22_050;
    let mut pcm = vec![0i16; n];
    for i in 0..n {
        let tone = 9000.0 * (i as f64 * 0.037).sin();
        pcm[i] = tone as i16 + (xorshift(&mut rng) % 1024) as i16 - 512;
    }
    let mut out = vec![0u8; n / 2];
    let mut check = 0i32;
    for _ in 0..reps {
        check = check.wrapping_add(kernel(black_box(&pcm), &steps, &mut out));
    }
    for &b in &out {
        check = check.wrapping_mul(33).wrapping_add(b as i32);
    }
    println!("adpcm_encode {check}");
}
