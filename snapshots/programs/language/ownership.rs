//! Vectors that are moved, swapped, cloned and dropped on every way out of a scope, and arrays as values.

use std::hint::black_box;
use std::mem::swap;

type Grid = Vec<Vec<i32>>;

fn ramp(n: usize) -> Vec<i32> {
    let mut v = vec![0; n];
    for (i, x) in v.iter_mut().enumerate() {
        *x = i as i32;
    }
    v
}

fn doubled(mut v: Vec<i32>) -> Vec<i32> {
    for x in &mut v {
        *x *= 2;
    }
    v
}

fn pick(a: Vec<i32>, b: Vec<i32>, first: bool) -> (Vec<i32>, usize) {
    let total = a.len() + b.len();
    if first {
        return (a, total);
    }
    (b, total)
}

fn replace(v: &mut Vec<i32>) {
    *v = ramp(v.len() + 1);
    v[0] = -1;
}

fn rotate(grid: &mut Grid) {
    for i in 1..grid.len() {
        grid.swap(i - 1, i);
        grid[i][0] += grid[i].len() as i32;
    }
    replace(&mut grid[0]);
}

fn transposed(m: [[i32; 3]; 2]) -> [[i32; 2]; 3] {
    let mut t = [[0; 2]; 3];
    for i in 0..2 {
        for j in 0..3 {
            t[j][i] = m[i][j];
        }
    }
    t
}

fn spoil(mut a: [i32; 6], b: &mut [i32; 6]) -> (i32, [i32; 6]) {
    b[0] = 50;
    a[1] += a[0];
    (a[0], a)
}

fn halves(pair: [Vec<i32>; 2]) -> [Vec<i32>; 2] {
    let [a, b] = pair;
    [b, doubled(a)]
}

fn advance(rest: &mut &[i32]) -> i32 {
    let first = rest[0];
    *rest = &rest[1..];
    first
}

fn main() {
    let n = black_box(3);
    let mut kept = ramp(1);
    'outer: for round in 0..40 {
        let scratch = ramp(round + 1);
        let later;
        if round % 2 == 0 {
            later = doubled(scratch);
            kept = later;
        }
        for row in vec![ramp(n); 3].into_iter().skip(1).filter(|row| row.len() != round) {
            let copy = row.clone();
            match round % 5 {
                0 => continue 'outer,
                1 => continue,
                2 if round > 30 => break 'outer,
                _ => kept = pick(copy, kept, round < 9).0,
            }
        }
    }
    println!("{kept:?}");

    let mut grid: Grid = vec![ramp(1), ramp(2), ramp(n)];
    let before = grid.clone();
    rotate(&mut grid);
    let (top, bottom) = grid.split_at_mut(1);
    swap(&mut top[0], &mut bottom[1]);
    println!("{grid:?} {} {}", grid == before, grid[1] < before[2]);
    grid.reverse();
    grid[1..].fill(vec![9]);
    grid[2][0] = 8;
    replace(&mut kept);
    (kept, grid[0]) = (grid[0].to_vec(), kept);
    println!(
        "{grid:?} {kept:?} {:?}",
        grid.iter().fold(ramp(0), |best, row| if row.len() > best.len() { row.clone() } else { best })
    );

    let mut pair = (ramp(2), 5u8, ramp(n));
    let taken = pair.0;
    pair.0 = doubled(taken);
    let mut records = vec![pair; 2];
    records[1].2[0] = 7;
    records[0].1 += 1;
    println!("{records:?} {:?}", halves(halves([ramp(2), ramp(n)])));

    let mut a = [1, 2, 3, 4, 5, 6];
    let mut b = a;
    b[5] = 0;
    (a, b) = (b, a);
    let (first, changed) = spoil(a, &mut a);
    swap(&mut a, &mut b);
    println!("{a:?} {b:?} {first} {changed:?} {:?}", transposed([[1, 2, 3], [4, 5, a[n]]]));
    let mut state = [1u32, 1];
    for _ in 0..10 {
        state = [state[1], state[0] + state[1]];
    }
    let counts = a.iter().fold([0; 2], |mut counts, x| {
        counts[*x as usize % 2] += 1;
        counts
    });
    let mut rows = [[false, true], [true, true]];
    rows[0] = rows[n - 2];
    let mut rest = &a[..];
    let parts: [&[i32]; 2] = [&a[..2], &b[3..]];
    println!("{state:?} {counts:?} {rows:?} {} {rest:?} {parts:?}", advance(&mut rest) + advance(&mut rest));
    let chosen = if n > 2 { &vec![1, 2] } else { &ramp(5) };
    println!("{chosen:?} {:?}", vec![((), [0u8; 0]); 2]);
}
