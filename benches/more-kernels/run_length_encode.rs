//! Run-length encoding of bytes as (count, value) pairs.

use std::hint::black_box;

#[inline(never)]
fn kernel(input: &[u8], output: &mut [u8]) -> usize {
    let mut written = 0;
    let mut i = 0;
    while i < input.len() {
        let value = input[i];
        let mut run = 1;
        while i + run < input.len() && run < 255 && input[i + run] == value {
            run += 1;
        }
        output[written] = run as u8;
        output[written + 1] = value;
        written += 2;
        i += run;
    }
    written
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(1_000_000);
    let reps: usize = black_box(240);

    let mut rng = 1967;
    let mut input = vec![0u8; n];
    let mut colour = 0u8;
    for b in input.iter_mut() {
        let r = xorshift(&mut rng);
        if r % 20 == 0 {
            colour = (r >> 24) as u8;
        }
        *b = colour;
    }
    let mut output = vec![0u8; 2 * n];
    let mut len = 0;
    for _ in 0..reps {
        len = kernel(black_box(&input), &mut output);
    }
    let hash = output[..len].iter().fold(0u32, |h, &b| h.wrapping_mul(101).wrapping_add(b as u32));
    println!("run_length_encode {len} {hash:x}");
}
