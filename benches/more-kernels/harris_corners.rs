//! Harris corner response from central differences and a 3x3 window.

use std::hint::black_box;

#[inline(never)]
fn kernel(img: &[f32], w: usize, h: usize, k: f32, ix: &mut [f32], iy: &mut [f32], response: &mut [f32]) {
    for y in 1..h - 1 {
        for x in 1..w - 1 {
            let i = y * w + x;
            ix[i] = 0.5 * (img[i + 1] - img[i - 1]);
            iy[i] = 0.5 * (img[i + w] - img[i - w]);
        }
    }
    for y in 2..h - 2 {
        for x in 2..w - 2 {
            let (mut sxx, mut syy, mut sxy) = (0.0, 0.0, 0.0);
            for dy in -1..=1i32 {
                for dx in -1..=1i32 {
                    let i = (y as i32 + dy) as usize * w + (x as i32 + dx) as usize;
                    sxx += ix[i] * ix[i];
                    syy += iy[i] * iy[i];
                    sxy += ix[i] * iy[i];
                }
            }
            let trace = sxx + syy;
            response[y * w + x] = sxx * syy - sxy * sxy - k * trace * trace;
        }
    }
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let w: usize = black_box(480);
    let h: usize = black_box(320);
    let reps: usize = black_box(160);

    let mut rng = 1988;
    let mut img = vec![0.0f32; w * h];
    for i in 0..w * h {
        let square = (i % w / 20 + i / w / 20) % 2;
        img[i] = square as f32 * 0.7 + (xorshift(&mut rng) % 64) as f32 / 255.0;
    }
    let mut ix = vec![0.0f32; w * h];
    let mut iy = vec![0.0f32; w * h];
    let mut response = vec![0.0f32; w * h];
    for _ in 0..reps {
        kernel(black_box(&img), w, h, black_box(0.04), &mut ix, &mut iy, &mut response);
    }
    let corners = response.iter().filter(|&&r| r > 0.05).count();
    let hash = response.iter().fold(0u32, |h, r| h.wrapping_mul(37).wrapping_add(r.to_bits()));
    println!("harris_corners {corners} {hash:x}");
}
