//! Constants, statics and `const fn`, evaluated at compile time and read at run time.

use std::f64::consts::{self, TAU};
use std::hint::black_box;

type Table = [u32; SIZE];

const SIZE: usize = 1 << BITS;
const BITS: u32 = u8::BITS;
const POLYNOMIAL: u32 = 0xEDB8_8320;
const STEPS: [(i8, i64, bool); 3] = [(-1, 1 << 40, true), (0, -2, false), (1, i64::MAX, true)];
const KERNEL: [[f32; 2]; 2] = [[0.25, -1.0 / 3.0], [f32::MAX, consts::PI as f32]];
const GREETING: &[u8] = b"hello";
const ORIGIN: (f64, [u8; 2]) = (TAU / 2.0, [b'x', 255]);
static CRC: Table = table();
static PRIMES: &[u16] = &[2, 3, 5, 7];

const fn table() -> Table {
    let (mut table, mut i) = ([0; SIZE], 0);
    while i < SIZE {
        let (mut crc, mut bit) = (i as u32, 0);
        while bit < BITS {
            crc = if crc & 1 == 1 { POLYNOMIAL ^ crc >> 1 } else { crc >> 1 };
            bit += 1;
        }
        table[i] = crc;
        i += 1;
    }
    table
}

const fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn main() {
    const COMMON: usize = gcd(84, 36) as usize;
    fn crc(bytes: &[u8]) -> u32 {
        !bytes.iter().fold(!0, |crc: u32, &byte| CRC[(crc as u8 ^ byte) as usize] ^ crc >> 8)
    }
    let mut copy = STEPS;
    copy[black_box(1)].1 = 5;
    println!("{:08x} {} {}", crc(GREETING), table() == CRC, gcd(black_box(10), 4));
    println!("{copy:?} {:?} {KERNEL:?} {ORIGIN:?} {:?}", STEPS[black_box(1)], [1u8; COMMON]);
    println!("{}", PRIMES[black_box(GREETING.len())]);
}
