//! Moves through UTF-8 by whole characters, in nests of `while` loops with many exits. On ARMv7 the early return saves
//! no registers.
use std::hint::black_box;

/// The position `count` characters after `at`, or before it if `count` is negative. It stops at a zero byte.
#[inline(never)]
pub fn advance(text: &[u8], mut at: usize, mut count: i32) -> usize {
    if count == 0 {
        return at;
    }
    if count > 0 {
        while count != 0 {
            let mut byte = text[at];
            if byte == 0 {
                break;
            }
            at += 1;
            if byte >= 0xc0 {
                byte = text[at];
                while byte & 0xc0 == 0x80 {
                    at += 1;
                    byte = text[at];
                }
            }
            count -= 1;
        }
    } else {
        'back: while count != 0 && at > 0 {
            at -= 1;
            while text[at] & 0xc0 == 0x80 {
                if at == 0 {
                    break 'back;
                }
                at -= 1;
            }
            count += 1;
        }
    }
    at
}

fn main() {
    let text = b"a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80z\0\xe2\x82";
    for (at, count) in [(3, 0), (0, 1), (0, 3), (1, 9), (11, -2), (11, -9), (2, -1), (12, 1)] {
        println!("{}", advance(black_box(text), black_box(at), black_box(count)));
    }
}
