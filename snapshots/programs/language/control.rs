//! Branches, loops, labels and patterns, and the order in which operands are evaluated.

use std::hint::black_box;

const ORIGIN: (i32, i32) = (0, 0);
const SPACE: u8 = b' ';

fn classify(byte: u8) -> i32 {
    match byte {
        SPACE | b'\t' | b'\n' => 0,
        digit @ b'0'..=b'9' if digit % 2 == 0 => 10 + (digit - b'0') as i32,
        b'0'..=b'9' => 1,
        b'a'..=b'z' | b'A'..=b'Z' => 2,
        b'Z' => 5,
        b'~' => 6,
        128.. => 3,
        ..=8 => 4,
        _ => -1,
    }
}

fn quadrant(point: &(i32, i32), strict: bool) -> i32 {
    match (*point, strict) {
        (ORIGIN, _) => 0,
        ((0, n) | (n, 0), true) => 100 + n,
        ((1.., 1..), _) => 1,
        ((..0, y), _) if y > 0 => 2,
        ((x, y), false) => x * y,
        (_, true) => -1,
    }
}

fn trace(log: &mut u64, digit: u64) -> usize {
    *log = *log * 10 + digit;
    digit as usize % 2
}

fn ackermann(m: u32, n: u32) -> u32 {
    match (m, n) {
        (0, _) => n + 1,
        (_, 0) => ackermann(m - 1, 1),
        _ => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

fn find(grid: &[[i32; 3]], wanted: i32) -> (bool, usize, usize) {
    for (i, row) in grid.iter().enumerate() {
        for (j, &cell) in row.iter().enumerate() {
            if cell == wanted {
                return (true, i, j);
            }
        }
    }
    (false, 0, 0)
}

fn main() {
    for &byte in black_box(b"a 4\t7Z\xff\x01~") {
        print!("{} ", classify(byte));
    }
    for point in black_box([(0, 0), (0, 4), (-3, 0), (2, 2), (-1, 5), (6, -2)]) {
        print!("{}/{} ", quadrant(&point, true), quadrant(&point, false));
    }
    println!("{} {:?}", ackermann(2, black_box(3)), find(&[[1, 2, 3], [4, 5, 6]], black_box(5)));

    let (mut n, mut steps) = (black_box(27u64), 0);
    let peak = 'walk: loop {
        let mut peak = n;
        while n != 1 && {
            steps += 1;
            steps < 500
        } {
            n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
            peak = peak.max(n);
            if peak > 5000 {
                break 'walk peak;
            }
        }
    };
    let size = 'size: {
        let half;
        if peak < 10 || steps == 0 {
            break 'size 0;
        } else {
            half = peak / 2;
        }
        steps += 1;
        half
    };
    println!("{peak} {steps} {size}");

    let (mut log, mut cells) = (0, [0usize; 2]);
    cells[trace(&mut log, 1)] = trace(&mut log, 2);
    cells[trace(&mut log, 3)] += trace(&mut log, 4);
    cells[trace(&mut log, 5)] += &trace(&mut log, 6);
    let both = trace(&mut log, 8) == 1 && trace(&mut log, 7) == 1 || trace(&mut log, 9) == 1;
    let mut x = 1;
    let y =
        x + {
            x = 10;
            x
        } + x;
    match x {
        10 if {
            log += 1;
            false
        } => {}
        ref mut inner => *inner += 1,
    }
    println!("{log} {cells:?} {both} {x} {y}");

    let mut record = (1, (2.5, [3, 4, 5]), true);
    let (count, (weight, [first, .., last]), _) = &mut record;
    (*count, *first, *last) = (*last, *count, *first);
    *weight *= 2.0;
    let target = if record.2 { &mut x } else { &mut record.0 };
    *target -= 100;
    [cells[0], _] = [7, 8];
    println!("{record:?} {x} {cells:?} {:?}", ((1, 2.0) < (1, f64::NAN), (1, 2) <= (1, 2), [1, 2][..] > [1][..]));
    let [head, tail @ ..] = &mut record.1.1;
    tail[1] += *head;
    let ([front @ .., _], [_, _, none @ ..]) = (record.1.1, cells);
    println!("{front:?} {none:?} {:?}", record.1);
    debug_assert!(cells[black_box(9)] == 0);
    assert!(x < 0 && y > 0, "never {}", 1 / black_box(0));
    assert!(
        cells.iter().zip(&cells).filter(|(a, b)| a == b).map(|(&a, _)| a as u64).sum::<u64>() > log && (x, y) != (1, 2)
            || find(&[[1, 2, 3]; 2], -x).0
    );
}
