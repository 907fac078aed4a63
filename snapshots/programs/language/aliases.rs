//! Loops in which a trip reads what an earlier one wrote, under another name: through a subslice, a reference to a row,
//! a field, or a vector that has changed hands.

use std::hint::black_box;
use std::mem::swap;

type Grid = Vec<Vec<u32>>;

fn set(row: &mut Vec<u32>, at: usize, value: u32) {
    row[at] = value;
}

fn get(row: &Vec<u32>, at: usize) -> u32 {
    row[at]
}

#[inline(never)]
fn rows_of_a_subslice(grid: &mut [Vec<u32>], from: usize, n: usize) {
    for j in 1..n {
        let before = grid[from][j - 1];
        grid[from..][0][j] += before;
    }
}

#[inline(never)]
fn rows_through_helpers(grid: &mut Grid, a: usize, b: usize, n: usize) {
    for j in 1..n {
        let before = get(&grid[a], j - 1);
        set(&mut grid[b], j, before * 3 + 1);
    }
}

#[inline(never)]
fn halves_of_rows(grid: &mut Grid, n: usize) {
    for i in 1..grid.len() {
        for j in 1..n {
            let own = grid[i][j - 1];
            let (above, below) = grid.split_at_mut(i);
            below[0][j] ^= above[i - 1][j] + own;
        }
    }
}

#[inline(never)]
fn either_row(grid: &mut Grid, first: bool, n: usize) {
    for j in 1..n {
        let before = grid[0][j - 1];
        let row = if first { &mut grid[0] } else { &mut grid[1] };
        row[j] += before;
    }
}

#[inline(never)]
fn either_slice(a: &mut [u32], b: &mut [u32], first: bool) {
    for j in 1..a.len() {
        let before = a[j - 1];
        (if first { &mut *a } else { &mut *b })[j] += before;
    }
}

#[inline(never)]
fn shifted_slice(a: &mut [u32], shift: usize) {
    for j in 0..a.len() - shift {
        let value = a[j];
        a[shift..][j] += value;
    }
}

#[inline(never)]
fn fields(cells: &mut [(u8, u32, [u16; 3])]) {
    for j in 1..cells.len() {
        cells[j].1 += u32::from(cells[j - 1].2[2]) + u32::from(cells[j - 1].0);
        cells[j].2[2] = cells[j].1 as u16;
        cells[j].0 ^= cells[j - 1].1 as u8;
    }
}

#[inline(never)]
fn nested_arrays(cells: &mut [[u32; 4]; 40]) {
    for j in 1..40 {
        cells[j] = cells[j - 1];
        cells[j][j % 4] += cells[j - 1][3] + 1;
    }
}

#[inline(never)]
fn lent_vector(n: usize) -> Vec<u32> {
    let mut row = vec![1; n];
    for j in 1..n {
        let before = row[j - 1];
        set(&mut row, j, before + 2);
    }
    let kept = &mut row;
    for j in 1..n {
        let before = get(kept, j - 1);
        set(kept, j, before ^ j as u32);
    }
    row
}

#[inline(never)]
fn changing_hands(grid: &mut Grid, n: usize) {
    let mut spare = vec![5; n];
    for round in 0..grid.len() {
        for j in 1..n {
            spare[j] += grid[round / 2][j - 1];
        }
        swap(&mut spare, &mut grid[round]);
    }
    let mut pair = (spare.clone(), spare);
    for j in 1..n {
        let (a, b) = &mut pair;
        a[j] += b[j - 1];
        swap(a, b);
    }
    grid[0] = pair.0;
}

fn main() {
    let n = black_box(70);
    let mut grid = vec![vec![0; n]; 6];
    for (i, row) in grid.iter_mut().enumerate() {
        for (j, cell) in row.iter_mut().enumerate() {
            *cell = (i * 31 + j * j) as u32 % 17;
        }
    }
    rows_of_a_subslice(&mut grid, black_box(2), n);
    rows_through_helpers(&mut grid, black_box(3), black_box(3), n);
    either_row(&mut grid, black_box(true), n);
    let (above, below) = grid.split_at_mut(5);
    either_slice(&mut above[4], &mut below[0], black_box(true));
    shifted_slice(&mut grid[5], black_box(3));
    println!("{grid:?}");
    halves_of_rows(&mut grid, n);
    changing_hands(&mut grid, n);
    println!("{grid:?}\n{:?}", lent_vector(n));
    let (mut cells, mut arrays) = (vec![(1, 2, [3; 3]); n], [[1; 4]; 40]);
    fields(&mut cells);
    nested_arrays(&mut arrays);
    println!("{:?} {:?}", cells[n - 1], arrays[39]);
}
