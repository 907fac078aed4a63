//! Each loop names a row or subslice that does not exist, in a branch that never runs. Nothing may be read from it.

use std::hint::black_box;

fn set(row: &mut Vec<u32>, at: usize, value: u32) {
    row[at] = value;
}

#[inline(never)]
fn borrowed_row(rows: &mut [Vec<u32>], far: usize, values: &[u32]) {
    for i in 0..values.len() {
        if values[i] > 100 {
            set(&mut rows[far], i, values[i]);
        }
    }
}

#[inline(never)]
fn row_in_a_tuple(rows: &[(u8, Vec<u32>)], far: usize, out: &mut [u32]) {
    for i in 0..out.len() {
        if out[i] > 100 {
            out[i] += rows[far].1[i];
        }
    }
}

#[inline(never)]
fn first_rows(rows: &[Vec<u32>], far: usize, r: usize, out: &mut [u32]) {
    for i in 0..out.len() {
        if far.max(out[i] as usize) <= rows.len() {
            out[i] += rows[..far][r][i];
        }
    }
}

#[inline(never)]
fn last_rows(rows: &[Vec<u32>], far: usize, out: &mut [u32]) {
    for i in 0..out.len() {
        if out[i] > 100 {
            out[i] += rows.split_at(far).1[0][i];
        }
    }
}

#[inline(never)]
fn nested_array(rows: &[[u32; 100]], far: usize, out: &mut [u32; 100]) {
    for i in 0..100 {
        if far.max(out[i] as usize) < rows.len() {
            out[i] += rows[far][i];
        }
    }
}

#[inline(never)]
fn first_elements(values: &[u32], far: usize, shift: usize, out: &mut [u32]) {
    for i in 0..out.len() {
        if far.max(out[i] as usize) <= values.len() {
            out[i] += values[..far][i + shift];
        }
    }
}

fn main() {
    let (far, nearer, mut out) = (black_box(usize::MAX >> 8), black_box(usize::MAX >> 10), [9; 100]);
    borrowed_row(&mut [vec![1]], far, &out);
    row_in_a_tuple(&[(0, vec![1])], far, &mut out);
    first_rows(&[vec![1]], far, nearer, &mut out);
    last_rows(&[vec![1]], far, &mut out);
    nested_array(&[[1; 100]], nearer, &mut out);
    first_elements(&[1], far, nearer, &mut out);
    println!("{}", out.iter().sum::<u32>());
}
