//! Draws an RGBA layer over an RGB frame at an offset, with an overall opacity.

use std::hint::black_box;

fn mix(under: u8, over: u8, alpha: u32) -> u8 {
    ((over as u32 * alpha + under as u32 * (255 - alpha) + 127) / 255) as u8
}

#[inline(never)]
fn kernel(frame: &mut [u8], frame_width: usize, layer: &[u8], layer_width: usize, origin: (usize, usize), opacity: u8) {
    for (y, row) in layer.chunks(layer_width * 4).enumerate() {
        let start = ((origin.1 + y) * frame_width + origin.0) * 3;
        let target = &mut frame[start..start + layer_width * 3];
        for (dst, src) in target.chunks_exact_mut(3).zip(row.chunks_exact(4)) {
            let alpha = src[3] as u32 * opacity as u32 / 255;
            for c in 0..3 {
                dst[c] = mix(dst[c], src[c], alpha);
            }
        }
    }
}

fn main() {
    let (width, height): (usize, usize) = (black_box(800), black_box(600));
    let (layer_width, layer_height): (usize, usize) = (black_box(420), black_box(300));
    let repeats: usize = black_box(2100);
    let mut seed = 1984;
    let mut frame = vec![90u8; width * height * 3];
    let mut layer = vec![0u8; layer_width * layer_height * 4];
    for b in layer.iter_mut() {
        *b = next(&mut seed) as u8;
    }
    for _ in 0..repeats {
        let x = next(&mut seed) as usize % (width - layer_width);
        let y = next(&mut seed) as usize % (height - layer_height);
        kernel(&mut frame, width, &layer, layer_width, (x, y), next(&mut seed) as u8);
    }
    let hash = frame.iter().fold(7u32, |h, &b| h.wrapping_mul(101).wrapping_add(b as u32));
    println!("alpha_blend {hash:08x}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
