//! Floats as `std::fmt` writes them: the shortest digits that read back as the same number, or digits rounded exactly.
//!
//! The digits come from long division on big integers, after Steele and White, "How to Print Floating-Point Numbers
//! Accurately" (1990). A number of everyday size needs only two or three limbs.

use crate::format::{
    DEBUG, EXPONENT, PRECISION, Spec, UPPER, begin_number, put_decimal, sign, split_sign, write_run, write_text,
};

/// Enough for 2^1078 times 10^9.
const LIMBS: usize = 40;

/// The exact value of an `f64` has at most 767 digits.
type Digits = [u8; 800];

/// `mantissa * 2^exponent`, and whether the next smaller float is only half as far away as the next greater.
type Finite = (u64, i32, bool);

/// The digits to stop at.
const SHORTEST: u32 = 0;
const DECIMALS: u32 = 1;
const SIGNIFICANT: u32 = 2;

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
    let mode = if flags & PRECISION == 0 { SHORTEST } else if flags & EXPONENT == 0 { DECIMALS } else { SIGNIFICANT };
    let mut digits: Digits = [0; 800];
    let (count, point) = generate(number, mode, precision as i32 + (mode == SIGNIFICANT) as i32, &mut digits);
    write_digits(stream, is_negative, &digits[..count], point, (flags, fill, width, precision));
}

/// `{:e}` of an integer.
fn write_scientific(stream: Address, bits: u64, is_signed: bool, spec: Spec) {
    let ((is_negative, magnitude), mut digits) = (split_sign(bits, is_signed), [0; 800]);
    let wanted = if spec.0 & PRECISION != 0 { spec.3 as i32 + 1 } else { 20 };
    let (count, point) = generate((magnitude, 0, false), SIGNIFICANT, wanted, &mut digits);
    write_digits(stream, is_negative, &digits[..count], point, spec);
}

/// Writes `0.digits * 10^point`.
#[inline(never)]
fn write_digits(stream: Address, is_negative: bool, digits: &[u8], point: i32, spec: Spec) {
    let (flags, fill, _, precision) = spec;
    let (mut suffix, mut suffix_start, mut whole) = ([b'-'; 64], 64, point);
    if flags & EXPONENT != 0 {
        suffix_start = put_decimal(&mut suffix, (point - 1).abs() as u64) - (point < 1) as usize - 1;
        suffix[suffix_start % 64] = if flags & UPPER != 0 { b'E' } else { b'e' };
        whole = 1;
    }
    let least = (flags & (DEBUG | EXPONENT) == DEBUG) as i32;
    let decimals = if flags & PRECISION != 0 { precision } else { (digits.len() as i32 - whole).max(least) as usize };
    let (before, leading) = (whole.max(1) as usize, (-whole).max(0) as usize);
    let len = before + (decimals > 0) as usize + decimals + 64 - suffix_start;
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

/// Finds the digits of a number as `0.digits * 10^point`, without zeros at their end. Gives their count and the point.
#[inline(never)]
fn generate((mantissa, exponent, is_lopsided): Finite, mode: u32, wanted: i32, digits: &mut Digits) -> (usize, i32) {
    if mantissa == 0 {
        return (0, 1);
    }
    // The number is rest / unit, and reads back the same within margin / unit below it.
    let (mut rest, mut unit, mut margin, mut high) = ([0; LIMBS], [0; LIMBS], [0; LIMBS], [0; LIMBS]);
    let magnitude = 64 - mantissa.leading_zeros() as i32 + exponent;
    let len = ((magnitude.max(4) - exponent.min(0) + 10) as usize).div_ceil(32) + 1;
    let (rest, unit, margin, high) = (&mut rest[..len], &mut unit[..len], &mut margin[..len], &mut high[..len]);
    (rest[0], rest[1], unit[0], margin[0]) = (mantissa as u32, (mantissa >> 32) as u32, 4, 0);
    if mode == SHORTEST {
        margin[0] = if is_lopsided { 1 } else { 2 };
    }
    multiply(rest, 4);
    // This is log10(2^(magnitude - 1)) rounded down, and so at most the true point.
    let mut point = ((magnitude - 1) * 78913) >> 18;
    scale(rest, exponent, -point);
    scale(margin, exponent, -point);
    scale(unit, -exponent, point);

    // A tie reads back as the float whose mantissa is even.
    let reach = if mode != SHORTEST || mantissa % 2 == 0 { 0 } else { 1 };
    while upper_end(high, rest, margin, is_lopsided, unit) >= reach {
        multiply(unit, 10);
        point += 1;
    }
    let limit = if mode == SHORTEST { 20 } else { (wanted + if mode == DECIMALS { point } else { 0 }).min(800) };
    let (mut count, mut may_stay, mut may_rise) = (0, false, false);
    while (count as i32) < limit && !may_stay && !may_rise {
        multiply(rest, 10);
        digits[count] = b'0' + divide(rest, unit);
        count += 1;
        if mode == SHORTEST {
            multiply(margin, 10);
            may_stay = compare(margin, rest) >= reach;
            may_rise = upper_end(high, rest, margin, is_lopsided, unit) >= reach;
        }
    }

    multiply(rest, 2);
    let (past_half, is_odd) = (compare(rest, unit), count > 0 && digits[count - 1] % 2 == 1);
    let rises = match mode {
        SHORTEST => may_rise && (!may_stay || past_half >= 0),
        _ => limit >= 0 && (past_half > 0 || past_half == 0 && is_odd),
    };
    while count > 0 && digits[count - 1] == if rises { b'9' } else { b'0' } {
        count -= 1;
    }
    match (rises, count) {
        (false, 0) => (0, 1),
        (false, _) => (count, point),
        (true, 0) => {
            digits[0] = b'1';
            (1, point + 1)
        }
        (true, _) => {
            digits[count - 1] += 1;
            (count, point)
        }
    }
}

/// Compares the greatest number that reads back the same with `unit`.
#[inline(never)]
fn upper_end(high: &mut [u32], rest: &[u32], margin: &[u32], is_lopsided: bool, unit: &[u32]) -> i32 {
    let mut carry = 0u64;
    for ((high, &rest), &margin) in high.iter_mut().zip(rest).zip(margin) {
        carry += rest as u64 + ((margin as u64) << is_lopsided as u32);
        *high = carry as u32;
        carry >>= 32;
    }
    compare(high, unit)
}

/// Multiplies by 2^twos and by 10^tens, each only if it is positive.
#[inline(never)]
fn scale(number: &mut [u32], mut twos: i32, mut tens: i32) {
    while twos > 0 {
        multiply(number, 1 << twos.min(31));
        twos -= 31;
    }
    while tens > 0 {
        multiply(number, 10u32.pow(tens.min(9) as u32));
        tens -= 9;
    }
}

fn multiply(number: &mut [u32], factor: u32) {
    let mut carry = 0u64;
    for limb in number {
        carry += *limb as u64 * factor as u64;
        *limb = carry as u32;
        carry >>= 32;
    }
}

fn compare(a: &[u32], b: &[u32]) -> i32 {
    for (&a, &b) in a.iter().zip(b).rev() {
        if a != b {
            return if a < b { -1 } else { 1 };
        }
    }
    0
}

/// Gives a quotient that is below 10, and leaves the remainder.
fn divide(rest: &mut [u32], unit: &[u32]) -> u8 {
    let mut quotient = 0;
    while compare(rest, unit) >= 0 {
        let mut borrow = 0i64;
        for (rest, &unit) in rest.iter_mut().zip(unit) {
            borrow += *rest as i64 - unit as i64;
            *rest = borrow as u32;
            borrow >>= 32;
        }
        quotient += 1;
    }
    quotient
}
