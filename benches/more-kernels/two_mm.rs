//! Two chained products on fixed-size matrices: D = alpha * A * B * C + beta * D.

use std::hint::black_box;

const NI: usize = 130;
const NJ: usize = 140;
const NK: usize = 150;
const NL: usize = 160;

#[inline(never)]
fn kernel(
    alpha: f32,
    beta: f32,
    a: &[[f32; NK]; NI],
    b: &[[f32; NJ]; NK],
    c: &[[f32; NL]; NJ],
    d: &mut [[f32; NL]; NI],
) {
    let mut tmp = [[0.0f32; NJ]; NI];
    for i in 0..NI {
        for j in 0..NJ {
            for k in 0..NK {
                tmp[i][j] += alpha * a[i][k] * b[k][j];
            }
        }
    }
    for i in 0..NI {
        for j in 0..NL {
            d[i][j] *= beta;
            for k in 0..NJ {
                d[i][j] += tmp[i][k] * c[k][j];
            }
        }
    }
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn randomise(row: &mut [f32], rng: &mut u32) {
    for v in row.iter_mut() {
        *v = (xorshift(rng) % 1000) as f32 / 500.0 - 1.0;
    }
}

fn main() {
    let reps: usize = black_box(60);

    let mut rng: u32 = black_box(2002);
    let mut a = [[0.0f32; NK]; NI];
    let mut b = [[0.0f32; NJ]; NK];
    let mut c = [[0.0f32; NL]; NJ];
    let mut d = [[1.0f32; NL]; NI];
    for i in 0..NI {
        randomise(&mut a[i], &mut rng);
    }
    for i in 0..NK {
        randomise(&mut b[i], &mut rng);
    }
    for i in 0..NJ {
        randomise(&mut c[i], &mut rng);
    }
    for _ in 0..reps {
        kernel(black_box(1.5), black_box(0.9), &a, &b, &c, &mut d);
    }
    let mut hash = 0u64;
    for row in &d {
        for v in row {
            hash = hash.wrapping_mul(127).wrapping_add(v.to_bits() as u64);
        }
    }
    println!("two_mm {hash:x}");
}
