//! Floats as `std::fmt` writes them: the shortest digits that read back as the same number, or digits rounded exactly.
//!
//! Both start from the number times a power of ten, rounded down, which big integers give exactly. For the shortest
//! digits that is done for the ends of the number's interval too, as in Adams, "Ryu" (2018), but without its tables.

use crate::format::{
    DEBUG, EXPONENT, PRECISION, Spec, UPPER, begin_number, put_decimal, sign, split_sign, write_run, write_text,
};

/// Enough for a mantissa times 5^1074. The least significant comes first.
const LIMBS: usize = 82;
type Limbs = [u32; LIMBS];

/// The exact value of an `f64` has at most 767 digits.
const DIGITS: usize = 792;
type Digits = [u8; DIGITS];

const ZEROS: Digits = [b'0'; DIGITS];
const NO_LIMBS: Limbs = [0; LIMBS];

/// `mantissa * 2^exponent`, and whether the next smaller float is only half as far away as the next greater.
type Finite = (u64, i32, bool);

pub fn write_float(stream: Address, bits: u64, is_f32: bool, spec: Spec) {
    let (fraction_bits, exponent_bits) = if is_f32 { (23, 8) } else { (52, 11) };
    let (fraction, top) = (bits & ((1 << fraction_bits) - 1), (1 << exponent_bits) - 1);
    let (biased, is_negative) = ((bits >> fraction_bits) as i32 & top, bits >> (fraction_bits + exponent_bits) != 0);
    if biased == top {
        let is_nan = fraction != 0;
        let after = begin_number(stream, if is_nan { 0 } else { sign(is_negative, spec) }, b"", 3, spec);
        write_text(stream, if is_nan { b"NaN" } else { b"inf" });
        return write_run(stream, spec.1, after);
    }
    let mantissa = fraction | ((biased != 0) as u64) << fraction_bits;
    let number = (mantissa, biased.max(1) - top / 2 - fraction_bits, fraction == 0);
    let (mut flags, fill, width, precision) = spec;
    if flags & (DEBUG | PRECISION) == DEBUG {
        let (small, large) = if is_f32 {
            (1e-4f32.to_bits() as u64, 1e16f32.to_bits() as u64)
        } else {
            (1e-4f64.to_bits(), 1e16f64.to_bits())
        };
        let magnitude = fraction | (biased as u64) << fraction_bits;
        flags = flags & !UPPER | if magnitude != 0 && (magnitude < small || magnitude >= large) { EXPONENT } else { 0 };
    }
    let mut digits: Digits = ZEROS;
    let (start, end, point) = match flags & PRECISION {
        _ if mantissa == 0 => (0, 0, 1),
        0 => shortest(number, &mut digits),
        _ => rounded(number, precision as i32, flags & EXPONENT != 0, &mut digits),
    };
    write_digits(stream, is_negative, &digits[start..end], point, (flags, fill, width, precision));
}

/// `{:e}` of an integer.
fn write_scientific(stream: Address, bits: u64, is_signed: bool, spec: Spec) {
    let ((is_negative, magnitude), mut digits) = (split_sign(bits, is_signed), ZEROS);
    let precision = if spec.0 & PRECISION != 0 { spec.3 as i32 } else { 20 };
    let (start, end, point) = rounded((magnitude, 0, false), precision, true, &mut digits);
    write_digits(stream, is_negative, &digits[start..end], point, spec);
}

/// Writes `0.digits * 10^point`.
#[inline(never)]
fn write_digits(stream: Address, is_negative: bool, digits: &[u8], point: i32, spec: Spec) {
    let (flags, fill, _, precision) = spec;
    let (mut suffix, mut suffix_start, mut whole) = (*b"--------", 8, point);
    if flags & EXPONENT != 0 {
        suffix_start = put_decimal(&mut suffix, (point - 1).abs() as u64) - (point < 1) as usize - 1;
        suffix[suffix_start] = if flags & UPPER != 0 { b'E' } else { b'e' };
        whole = 1;
    }
    let least = (flags & (DEBUG | EXPONENT) == DEBUG) as i32;
    let decimals = if flags & PRECISION != 0 { precision } else { (digits.len() as i32 - whole).max(least) as usize };
    let (before, leading) = (whole.max(1) as usize, (-whole).max(0) as usize);
    let len = before + (decimals > 0) as usize + decimals + suffix.len() - suffix_start;
    let after = begin_number(stream, sign(is_negative, spec), b"", len, spec);
    let (front, back) = digits.split_at(digits.len().min(whole.max(0) as usize));
    write_text(stream, front);
    write_run(stream, b'0' as u32, before - front.len());
    if decimals > 0 {
        write_text(stream, b".");
        write_run(stream, b'0' as u32, leading);
        write_text(stream, back);
        write_run(stream, b'0' as u32, decimals - leading - back.len());
    }
    write_text(stream, &suffix[suffix_start..]);
    write_run(stream, fill, after);
}

/// log10(2^exponent), rounded down.
fn log10_of_power(exponent: i32) -> i32 {
    (exponent * 78913) >> 18
}

/// The fewest digits that read back as the number, and of those the nearest: their range in `digits`, and the point.
#[inline(never)]
fn shortest((mantissa, exponent, is_lopsided): Finite, digits: &mut Digits) -> (usize, usize, i32) {
    // At this scale the interval holds at least 30 integers, and all are below 2^62.
    let (mut tens, mut limbs) = (1 - log10_of_power(exponent - 2), NO_LIMBS);
    let quarters = [4 * mantissa - 2 + is_lopsided as u64, 4 * mantissa, 4 * mantissa + 2];
    let mut scaled = [(0, false); 3];
    for (scaled, &quarters) in scaled.iter_mut().zip(&quarters) {
        let is_exact = scale(quarters, exponent - 2, tens, &mut limbs).1;
        *scaled = (limbs[0] as u64 | (limbs[1] as u64) << 32, is_exact);
    }
    // An end of the interval reads back as the float whose mantissa is even.
    let (is_odd, [(low, is_low_exact), (mut middle, _), (high, is_high_exact)]) = (mantissa % 2 == 1, scaled);
    let (mut low, mut high) = (low + (is_odd || !is_low_exact) as u64, high - (is_odd && is_high_exact) as u64);
    let mut dropped = 0;
    while low.div_ceil(10) <= high / 10 {
        (low, high, dropped, middle, tens) = (low.div_ceil(10), high / 10, middle % 10, middle / 10, tens - 1);
    }
    let start = put_decimal(digits, (middle + (dropped >= 5) as u64).max(low).min(high));
    (start, DIGITS, (DIGITS - start) as i32 - tens)
}

/// The number rounded half to even, to so many digits after the point or after the first digit. Zeros at the end are
/// left out. `digits` must start as zeros.
#[inline(never)]
fn rounded(
    (mantissa, exponent, _): Finite,
    precision: i32,
    after_first: bool,
    digits: &mut Digits,
) -> (usize, usize, i32) {
    // This gives at least one digit more than is kept, or else all that there are.
    let first = if after_first { log10_of_power(63 - mantissa.leading_zeros() as i32 + exponent) } else { 0 };
    let (tens, mut limbs) = ((precision + 1 - first).min((-exponent).max(0)), NO_LIMBS);
    let (mut len, mut is_exact) = scale(mantissa, exponent, tens, &mut limbs);
    let (mut start, mut end) = (DIGITS, DIGITS);
    while len > 0 {
        start = put_decimal(&mut digits[..end], divide(&mut limbs, &mut len, 1_000_000_000) as u64);
        end -= 9;
    }
    let mut point = (DIGITS - start) as i32 - tens;
    let kept = (precision + if after_first { 1 } else { point }) as isize;
    end = (start as isize + kept).min(DIGITS as isize) as usize;
    let mut rises = false;
    if end < DIGITS {
        is_exact &= digits[end + 1..].iter().all(|&digit| digit == b'0');
        rises = digits[end] > b'5' || digits[end] == b'5' && (!is_exact || digits[end - 1] % 2 == 1);
    }
    while end > start && digits[end - 1] == if rises { b'9' } else { b'0' } {
        end -= 1;
    }
    if rises {
        digits[end - 1] += 1;
        (start, point) = (start.min(end - 1), point + (end == start) as i32);
    }
    if end <= start || digits[start] == b'0' { (0, 0, 1) } else { (start, end, point) }
}

/// Finds `mantissa * 2^twos * 10^tens`, rounded down. Gives the number of its limbs, and whether it is exact.
#[inline(never)]
fn scale(mantissa: u64, twos: i32, tens: i32, limbs: &mut Limbs) -> (usize, bool) {
    (limbs[0], limbs[1]) = (mantissa as u32, (mantissa >> 32) as u32);
    let (mut len, mut is_exact, mut twos, mut fives) = (2, true, twos + tens, tens);
    // All products come before the first quotient.
    while twos != 0 || fives != 0 {
        let grows = twos > 0 || fives > 0;
        let factor = if twos != 0 && (twos > 0) == grows {
            let step = twos.clamp(-31, 31);
            twos -= step;
            1 << step.abs()
        } else {
            let step = fives.clamp(-13, 13);
            fives -= step;
            POWERS_OF_FIVE[step.abs() as usize]
        };
        if grows {
            multiply(limbs, &mut len, factor);
        } else {
            is_exact &= divide(limbs, &mut len, factor) == 0;
        }
    }
    (len, is_exact)
}

static POWERS_OF_FIVE: [u32; 14] = {
    let (mut powers, mut exponent) = ([1; 14], 1);
    while exponent < powers.len() {
        powers[exponent] = 5 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

#[inline(always)]
fn multiply(limbs: &mut Limbs, len: &mut usize, factor: u32) {
    let mut carry = 0;
    for limb in &mut limbs[..*len] {
        carry += *limb as u64 * factor as u64;
        *limb = carry as u32;
        carry >>= 32;
    }
    limbs[*len] = carry as u32;
    *len += (carry != 0) as usize;
}

/// Gives the remainder.
#[inline(always)]
fn divide(limbs: &mut Limbs, len: &mut usize, divisor: u32) -> u32 {
    let mut rest = 0;
    for limb in limbs[..*len].iter_mut().rev() {
        rest = rest << 32 | *limb as u64;
        *limb = (rest / divisor as u64) as u32;
        rest %= divisor as u64;
    }
    while *len > 0 && limbs[*len - 1] == 0 {
        *len -= 1;
    }
    rest as u32
}
