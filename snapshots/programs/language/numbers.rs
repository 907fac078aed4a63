//! Every method and operator of numbers, on the values at the edges of their types.

use std::hint::black_box;

fn signed() {
    let values = black_box([i8::MIN, -100, -7, -1, 0, 1, 3, 100, i8::MAX]);
    for a in values {
        println!(
            "{:?}",
            (a.wrapping_abs(), a.wrapping_neg(), a.signum(), !a, a.count_ones(), a.leading_zeros(), a.trailing_zeros())
        );
        println!(
            "{:?}",
            (a as u8, a as u16, a as i64, a as u64, a as f32, a.wrapping_pow(5), a.clamp(-5, 9), i32::from(a))
        );
        for b in values {
            print!(
                "{:?}",
                (a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b), a.abs_diff(b), a.min(b), a.max(b))
            );
            print!("{:?}", (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), a < b, a & b, a ^ b));
            let by = b as u32;
            print!(
                "{:?}",
                (a.wrapping_shl(by), a.wrapping_shr(by), a.rotate_left(by), a.rotate_right(by), a.wrapping_pow(by))
            );
            if b != 0 {
                print!("{:?}", (a.wrapping_div(b), a.wrapping_rem(b)));
            }
            if b != 0 && b != -1 {
                print!("{:?}", (a / b, a % b, a.rem_euclid(b)));
            }
            println!();
        }
    }
}

fn wide() {
    let values = black_box([i64::MIN, -(1 << 40), -3, -1, 0, 1, 1 << 31, 1 << 32, i64::MAX]);
    for a in values {
        println!("{:?} {:?} {} {}", a.to_le_bytes(), (a as u32).to_be_bytes(), a as f32, a as u64 as f64);
        println!("{} {}", u64::from_be_bytes(a.to_le_bytes()), i16::from_le_bytes((a as u16).to_be_bytes()));
        for b in values {
            let (x, y) = (a as u64, b as u64);
            print!("{:?}", (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b), a.abs_diff(b)));
            print!(
                "{:?}",
                (x.saturating_add(y), x.saturating_sub(y), x.saturating_mul(y), x.abs_diff(y), x << b, a >> y)
            );
            let (p, q) = ((x >> 16) as u32, y as u32);
            println!(
                "{:?}",
                (p.saturating_mul(q), p.div_ceil(q.max(1)), x.div_ceil(y | 1), x.rotate_left(q), p.pow(q % 4))
            );
        }
    }
}

fn floats() {
    let values = [
        f64::NAN,
        f64::NEG_INFINITY,
        -1e19,
        -2147483649.0,
        -128.9,
        -2.5,
        -0.5,
        0.0,
        0.49,
        1.5,
        255.5,
        4294967295.5,
        9.3e18,
        1e30,
    ];
    for x in black_box(values) {
        let y = x as f32;
        println!("{:?}", (x as i8, x as u8, x as i16, x as u16, x as i32, x as u32, x as i64, x as u64));
        println!("{:?}", (y as i8, y as u8, y as i16, y as u16, y as i32, y as u32, y as i64, y as u64));
        println!("{:?}", (x.floor(), x.ceil(), x.round(), x.abs(), x.signum(), x.sqrt(), x.is_nan(), -x, x % 2.0));
        println!("{:?}", (y.round(), y.min(1.0), y.max(1.0), y.clamp(-1.0, 2.0), y.rem_euclid(3.0), y.mul_add(y, 0.1)));
        println!("{:?}", (x.powi(3), y.powi(black_box(-2)), x < 1.5, x >= 1.5, x != x, f64::from(y)));
    }
    println!("{:x} {}", black_box(1.5f32).to_bits(), f64::from_bits(black_box(1)) > 0.0);
    println!("{:?} {}", 1.25f32.to_be_bytes(), f64::from_le_bytes(black_box(2.5f64).to_le_bytes()));
    println!("{} {} {:e}", std::f32::consts::PI, std::f64::consts::LN_2, f32::EPSILON);
}

fn main() {
    signed();
    wide();
    floats();
    let (yes, no) = black_box((true, false));
    println!("{:?}", (yes & no, yes | no, yes ^ yes, !yes, yes > no, yes.max(no), u8::from(yes), no as i64));
    println!("{:?} {:?}", std::cmp::min((2, 1), black_box((1, 5))), [1, 2].max(black_box([1, 3])));
}
