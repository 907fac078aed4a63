//! Format strings, and floats printed digit for digit as rustc's library prints them.

use std::hint::black_box;

fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    *state ^ *state >> 29
}

fn main() {
    for n in black_box([0, 7, -42, 1250, 99_950, i32::MIN]) {
        println!("[{n}] [{n:6}] [{n:<6}] [{n:^7}] [{n:é>8}] [{n:+}] [{n:06}] [{n:<+06}] [{n:.2}]");
        println!("[{n:x}] [{n:#X}] [{n:#010x}] [{n:b}] [{n:#o}] [{n:*<#8b}] [{n:e}] [{n:.1e}] [{n:>9.0E}] [{n:.12e}]");
    }
    let special =
        [0.0, -0.0, 1.0, 0.5, 2.5, 0.125, 9.9996, 1e-4, 9.9e-5, 1e15, 1e16, 1e23, 5e-324, 0.049, 0.05, 0.0005];
    for x in black_box(special) {
        println!("{x} {x:?} {x:e} {x:.0} {x:.1} {x:.3} {x:.0e} {x:.2E} [{x:+9.2}] [{x:09.1}] [{x:_^12?}] {x:.2?}");
    }
    for x in black_box([f64::MAX, f64::MIN_POSITIVE, f64::NAN, f64::INFINITY, f64::NEG_INFINITY]) {
        println!("{x} {x:?} [{x:+08.2}] [{x:<6e}] {:?} {x:.1100}", x as f32);
    }
    let mut state = 1;
    for round in 0..black_box(2100u64) {
        let (any, narrow) = (f64::from_bits(next(&mut state)), f32::from_bits(next(&mut state) as u32));
        let (everyday, power) = ((next(&mut state) % 1_000_000) as f64 / 997.0, f64::from_bits(round % 2047 << 52));
        let digits = round as usize % 24;
        println!(
            "{any:e} {any:.digits$e} {narrow:?} {narrow:.digits$} {everyday} {everyday:.digits$} {power:?} {:?}",
            power as f32
        );
    }
    let nested = (1u8, [(2.5, true), (-1.0, false)], (), (7,), vec![vec![1, 2], vec![]]);
    println!("{nested:?}\n{nested:#?}\n{nested:5.1?}\n{:02x?}", b"az\n");
    let (width, mut cell) = (black_box(9), 3);
    println!("[{:width$}] [{:>1$}] [{:.*}] [{0:^width$}] {{{}}}", true, 4, 2, 1.0 / 3.0, &&mut cell);
    println!("{1} {0} {name} {:>5}|{}", 1, 2, name = 3);
    print!("no end, ");
    eprintln!("to the side {cell:?}");
    println!("{:<6}|{}", "text", "\u{e9}\t\\");
}
