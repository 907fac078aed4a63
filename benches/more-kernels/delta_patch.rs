//! Rebuilds a file from its old version and a list of patch commands.

use std::hint::black_box;

const KEEP: u32 = 0;
const ADJUST: u32 = 1;
const REPEAT: u32 = 2;

/// A command holds its kind in 2 bits, its length in 8 and an offset in the other 22.
#[inline(never)]
pub fn apply(commands: &[u32], old: &[u8], extra: &[u8], new: &mut [u8]) -> usize {
    let mut at = 0;
    let mut used = 0;
    for &command in commands {
        let len = (command >> 2 & 255) as usize;
        let offset = (command >> 10) as usize;
        match command & 3 {
            KEEP => new[at..at + len].copy_from_slice(&old[offset..offset + len]),
            ADJUST => {
                for k in 0..len {
                    new[at + k] = old[offset + k].wrapping_add(extra[used + k]);
                }
                used += len;
            }
            REPEAT => {
                let mut from = offset;
                let mut to = at;
                while to < at + len {
                    new[to] = new[from];
                    to += 1;
                    from += 1;
                }
            }
            _ => new[at..at + len].fill(offset as u8),
        }
        at += len;
    }
    at
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let count: usize = black_box(30_000);
    let size: usize = black_box(250_000);
    let installs: u32 = black_box(300);

    let mut seed = 158380;
    let mut old = vec![0u8; size];
    let mut extra = vec![0u8; size];
    for i in 0..size {
        old[i] = next_random(&mut seed) as u8;
        extra[i] = (next_random(&mut seed) % 5) as u8;
    }
    let mut commands = vec![0u32; count];
    let mut total = 0u32;
    for command in commands.iter_mut() {
        let kind = if total == 0 { KEEP } else { next_random(&mut seed) % 4 };
        let len = 2 + next_random(&mut seed) % 44;
        let offset = if kind == REPEAT {
            total - 1 - next_random(&mut seed) % total.min(300)
        } else {
            next_random(&mut seed) % (size as u32 - 64)
        };
        *command = offset << 10 | len << 2 | kind;
        total += len;
    }
    let mut new = vec![0u8; total as usize];

    let mut sum = 0u64;
    for _ in 0..installs {
        let len = apply(black_box(&commands), &old, &extra, &mut new);
        sum = sum.wrapping_mul(92821).wrapping_add(len as u64);
    }
    for &b in &new {
        sum = sum.wrapping_mul(92821).wrapping_add(b as u64);
    }
    println!("delta_patch {sum:x}");
}
