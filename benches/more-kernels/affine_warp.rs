//! Rotates and zooms an image with 16.16 fixed-point coordinates and four-tap sampling.

use std::hint::black_box;

fn sample(src: &[u8], width: i32, height: i32, u: i32, v: i32) -> u8 {
    let (col, row) = (u >> 16, v >> 16);
    if col < 0 || row < 0 || col >= width - 1 || row >= height - 1 {
        return 0;
    }
    let (fu, fv) = (u >> 8 & 255, v >> 8 & 255);
    let p = (row * width + col) as usize;
    let q = p + width as usize;
    let upper = src[p] as i32 * (256 - fu) + src[p + 1] as i32 * fu;
    let lower = src[q] as i32 * (256 - fu) + src[q + 1] as i32 * fu;
    ((upper * (256 - fv) + lower * fv) >> 16) as u8
}

#[inline(never)]
pub fn warp(src: &[u8], width: i32, height: i32, cos: i32, sin: i32, dst: &mut [u8]) {
    for (y, line) in dst.chunks_mut(width as usize).enumerate() {
        let dy = y as i32 - height / 2;
        let mut u = (width << 15) - width / 2 * cos - dy * sin;
        let mut v = (height << 15) - width / 2 * sin + dy * cos;
        for out in line.iter_mut() {
            *out = sample(src, width, height, u, v);
            u += cos;
            v += sin;
        }
    }
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let width: i32 = black_box(1000);
    let height: i32 = black_box(780);
    let views: i32 = black_box(60);

    let mut seed = 118785;
    let mut src = vec![0u8; (width * height) as usize];
    for p in src.iter_mut() {
        *p = xorshift(&mut seed) as u8;
    }
    let mut dst = src.clone();

    let mut sum = 0u64;
    for view in 0..views {
        warp(&src, width, height, 56_000 - view * 40, 3_000 + view * 150, &mut dst);
        sum = sum.wrapping_mul(6151).wrapping_add(dst[dst.len() / 3] as u64);
    }
    for &p in &dst {
        sum = sum.wrapping_mul(6151).wrapping_add(p as u64);
    }
    println!("affine_warp {sum:x}");
}
