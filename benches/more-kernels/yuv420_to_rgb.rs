//! Converts planar YUV 4:2:0 video to interleaved RGB with the integer BT.601 formulas.

use std::hint::black_box;

fn clip(v: i32) -> u8 {
    v.clamp(0, 255) as u8
}

#[inline(never)]
fn kernel(luma: &[u8], cb: &[u8], cr: &[u8], w: usize, h: usize, rgb: &mut [u8]) {
    for y in 0..h {
        for x in 0..w {
            let chroma = (y / 2) * (w / 2) + x / 2;
            let c = luma[y * w + x] as i32 - 16;
            let d = cb[chroma] as i32 - 128;
            let e = cr[chroma] as i32 - 128;
            let o = (y * w + x) * 3;
            rgb[o] = clip((298 * c + 409 * e + 128) >> 8);
            rgb[o + 1] = clip((298 * c - 100 * d - 208 * e + 128) >> 8);
            rgb[o + 2] = clip((298 * c + 516 * d + 128) >> 8);
        }
    }
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn plane(len: usize, mut seed: u32) -> Vec<u8> {
    let mut p = vec![0u8; len];
    for v in p.iter_mut() {
        *v = 16 + (next(&mut seed) % 220) as u8;
    }
    p
}

fn main() {
    let w: usize = black_box(640);
    let h: usize = black_box(360);
    let reps: usize = black_box(250);

    let luma = plane(w * h, 1);
    let cb = plane(w * h / 4, 2);
    let cr = plane(w * h / 4, 3);
    let mut rgb = vec![0u8; w * h * 3];
    for _ in 0..reps {
        kernel(black_box(&luma), &cb, &cr, w, h, &mut rgb);
    }
    let hash = rgb.iter().fold(5381u32, |h, &v| h.wrapping_mul(33) ^ v as u32);
    println!("yuv420_to_rgb {hash:x}");
}
