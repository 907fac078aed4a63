//! Text, integers and padding, as `std::fmt` writes them. C's streams do the buffering.

use crate::libc;
use crate::process::{fail_to_print, output};

/// The flags below, the UTF-8 of the fill character, the width and the precision.
pub type Spec = (u32, u32, usize, usize);

pub const PLAIN: Spec = (0, 0, 0, 0);

/// Room for the digits of any integer, with a sign before them.
const MINUS_SIGNS: [u8; 64] = [b'-'; 64];

const LEFT: u32 = 1;
const CENTER: u32 = 1 << 1;
const RIGHT: u32 = 1 << 2;
const PLUS: u32 = 1 << 3;
const ALTERNATE: u32 = 1 << 4;
const ZERO: u32 = 1 << 5;
pub const DEBUG: u32 = 1 << 6;
pub const PRECISION: u32 = 1 << 7;
pub const UPPER: u32 = 1 << 8;
pub const EXPONENT: u32 = 1 << 9;

#[inline(never)]
pub fn write_text(stream: Address, text: &[u8]) {
    if !text.is_empty() && libc::fwrite(text, 1, stream) != 1 && stream as usize == output() as usize {
        fail_to_print();
    }
}

/// Writes one character, given as its UTF-8, many times.
#[inline(never)]
pub fn write_run(stream: Address, character: u32, count: usize) {
    let bytes = character.to_le_bytes();
    let text = &bytes[..4 - (character | 1).leading_zeros() as usize / 8];
    for _ in 0..count {
        write_text(stream, text);
    }
}

/// Whether the bits of an integer stand for a negative one, and its magnitude.
pub fn split_sign(bits: u64, is_signed: bool) -> (bool, u64) {
    let is_negative = is_signed && (bits as i64) < 0;
    (is_negative, if is_negative { bits.wrapping_neg() } else { bits })
}

/// Puts the digits of a number at the end of a buffer, and gives the index of the first.
#[inline(never)]
pub fn put_decimal(buffer: &mut [u8], mut number: u64) -> usize {
    let mut start = buffer.len();
    loop {
        start -= 1;
        buffer[start] = b'0' + (number % 10) as u8;
        number /= 10;
        if number == 0 {
            return start;
        }
    }
}

#[inline(never)]
pub fn write_decimal(stream: Address, bits: u64, is_signed: bool) {
    let ((is_negative, magnitude), mut buffer) = (split_sign(bits, is_signed), MINUS_SIGNS);
    let start = put_decimal(&mut buffer, magnitude);
    write_text(stream, &buffer[start - is_negative as usize..]);
}

fn write_integer(stream: Address, bits: u64, is_signed: bool, radix: u32, spec: Spec) {
    let ((is_negative, mut magnitude), mut buffer) = (split_sign(bits, is_signed), MINUS_SIGNS);
    let mut start = if radix == 10 { put_decimal(&mut buffer, magnitude) } else { 64 };
    while radix != 10 && (magnitude != 0 || start == 64) {
        let (digit, ten) = (magnitude as u8 & (radix as u8 - 1), if spec.0 & UPPER != 0 { b'A' } else { b'a' });
        start -= 1;
        buffer[start % 64] = if digit < 10 { b'0' + digit } else { ten + digit - 10 };
        magnitude >>= radix.trailing_zeros();
    }
    let prefix = [
        b'0',
        if radix == 16 {
            b'x'
        } else if radix == 8 {
            b'o'
        } else {
            b'b'
        },
    ];
    let prefix = &prefix[..if radix != 10 && spec.0 & ALTERNATE != 0 { 2 } else { 0 }];
    let after = begin_number(stream, sign(is_negative, spec), prefix, 64 - start, spec);
    write_text(stream, &buffer[start..]);
    write_run(stream, spec.1, after);
}

/// Writes text as `{}` does. Width and precision count characters.
fn write_word(stream: Address, word: &[u8], spec: Spec) {
    let (flags, fill, width, precision) = spec;
    let (mut len, mut characters) = (0, 0);
    for &byte in word {
        let starts_character = byte & 0xc0 != 0x80;
        if starts_character && flags & PRECISION != 0 && characters == precision {
            break;
        }
        (len, characters) = (len + 1, characters + starts_character as usize);
    }
    let align = if flags & (CENTER | RIGHT) == 0 { LEFT } else { flags };
    let after = pad(stream, width.saturating_sub(characters), align, fill);
    write_text(stream, &word[..len]);
    write_run(stream, fill, after);
}

fn write_character(stream: Address, code: u32, spec: Spec) {
    let more = (code >= 0x80) as usize + (code >= 0x800) as usize + (code >= 0x1_0000) as usize;
    let mut utf8 = [[0, 0xc0, 0xe0, 0xf0][more] | (code >> (6 * more)) as u8; 4];
    for at in 1..=more {
        utf8[at] = 0x80 | (code >> (6 * (more - at))) as u8 & 0x3f;
    }
    write_word(stream, &utf8[..=more], spec);
}

/// Writes text as `{:?}` does, which is without padding. No literal holds a character past ASCII that needs an escape.
fn write_quoted(stream: Address, text: &[u8]) {
    write_text(stream, b"\"");
    for &byte in text {
        if byte < 0x80 { write_escaped(stream, byte as u32, b'"') } else { write_text(stream, &[byte]) }
    }
    write_text(stream, b"\"");
}

fn write_quoted_character(stream: Address, code: u32) {
    write_text(stream, b"'");
    write_escaped(stream, code, b'\'');
    write_text(stream, b"'");
}

#[inline(never)]
fn write_escaped(stream: Address, code: u32, quote: u8) {
    let letter = match code {
        0 => b'0',
        0x09 => b't',
        0x0a => b'n',
        0x0d => b'r',
        0x5c => b'\\',
        ..0x20 | 0x7f..=0xa0 | 0xad => {
            write_text(stream, b"\\u{");
            write_integer(stream, code as u64, false, 16, PLAIN);
            return write_text(stream, b"}");
        }
        _ if code == quote as u32 => quote,
        _ => return write_character(stream, code, PLAIN),
    };
    write_text(stream, &[b'\\', letter]);
}

/// What stands before the digits of a number.
pub fn sign(is_negative: bool, spec: Spec) -> u8 {
    if is_negative {
        b'-'
    } else if spec.0 & PLUS != 0 {
        b'+'
    } else {
        0
    }
}

/// Writes all that comes before the `len` characters of a number, and gives the padding that must follow them.
#[inline(never)]
pub fn begin_number(stream: Address, sign: u8, prefix: &[u8], len: usize, spec: Spec) -> usize {
    let (flags, fill, width, _) = spec;
    let padding = width.saturating_sub((sign != 0) as usize + prefix.len() + len);
    let zeros = if flags & ZERO != 0 { padding } else { 0 };
    let after = pad(stream, padding - zeros, flags, fill);
    write_run(stream, sign as u32, (sign != 0) as usize);
    write_text(stream, prefix);
    write_run(stream, b'0' as u32, zeros);
    after
}

/// Writes the padding before a value, and gives the rest.
fn pad(stream: Address, padding: usize, flags: u32, fill: u32) -> usize {
    let before = if flags & LEFT != 0 { 0 } else { padding >> (flags & CENTER != 0) as u32 };
    write_run(stream, fill, before);
    padding - before
}
