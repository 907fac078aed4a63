//! Packs a padded BGRA frame into 16-bit 5-6-5 pixels for a small display.

use std::hint::black_box;

fn narrow(channel: u8, top: u16) -> u16 {
    (channel as u16 * top + 127) / 255
}

#[inline(never)]
pub fn pack(frame: &[u8], pitch: usize, screen: &mut [u16], width: usize) {
    for (line, packed) in frame.chunks(pitch).zip(screen.chunks_mut(width)) {
        for (px, out) in line.chunks_exact(4).zip(packed.iter_mut()) {
            *out = narrow(px[2], 31) << 11 | narrow(px[1], 63) << 5 | narrow(px[0], 31);
        }
    }
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let width: usize = black_box(854);
    let height: usize = black_box(580);
    let pitch: usize = black_box(3456);
    let refreshes: usize = black_box(800);

    let mut seed = 126704;
    let mut frame = vec![0u8; pitch * height];
    for b in frame.iter_mut() {
        *b = next_random(&mut seed) as u8;
    }
    let mut screen = vec![0u16; width * height];

    let mut sum = 0u64;
    for n in 0..refreshes {
        frame[4 * (n % width)] = n as u8;
        pack(&frame, pitch, &mut screen, width);
        sum = (sum ^ screen[n % width] as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    for &p in &screen {
        sum = (sum ^ p as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    println!("pack_rgb565 {sum:x}");
}
