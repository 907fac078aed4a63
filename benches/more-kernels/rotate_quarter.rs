//! Turns an image of packed 32-bit pixels a quarter turn clockwise.

use std::hint::black_box;

#[inline(never)]
fn kernel(src: &[u32], width: usize, height: usize, dst: &mut [u32]) {
    for y in 0..height {
        for x in 0..width {
            dst[x * height + (height - 1 - y)] = src[y * width + x];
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
    let mut width: usize = black_box(600);
    let mut height: usize = black_box(420);
    let reps: usize = black_box(1300);

    let mut rng = 90;
    let mut front = vec![0u32; width * height];
    let mut back = vec![0u32; width * height];
    for p in front.iter_mut() {
        *p = xorshift(&mut rng) | 0xff00_0000;
    }
    let mut hash = 0u32;
    for _ in 0..reps {
        kernel(&front, width, height, &mut back);
        std::mem::swap(&mut front, &mut back);
        (width, height) = (height, width);
        hash = hash.wrapping_mul(31).wrapping_add(front[width + 5]);
    }
    for &p in &front {
        hash = hash.wrapping_mul(31).wrapping_add(p);
    }
    println!("rotate_quarter {hash:x}");
}
