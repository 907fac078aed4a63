//! `!=` loops with five strides, whose start and end are each a constant or a parameter. On Armv8.1-M each is a
//! hardware loop. The last call steps over its end.
use std::hint::black_box;

#[inline(always)]
fn walk(p: &mut [u32], start: usize, end: usize, stride: usize) {
    let mut i = start;
    while i != end {
        p[i] = p[i].wrapping_mul(3) ^ 1;
        i += stride;
    }
}

#[inline(never)]
pub fn fixed_by_1(p: &mut [u32]) {
    walk(p, 16, 4000, 1);
}

#[inline(never)]
pub fn from_by_1(p: &mut [u32], start: usize) {
    walk(p, start, 4000, 1);
}

#[inline(never)]
pub fn to_by_1(p: &mut [u32], end: usize) {
    walk(p, 16, end, 1);
}

#[inline(never)]
pub fn between_by_1(p: &mut [u32], start: usize, end: usize) {
    walk(p, start, end, 1);
}

#[inline(never)]
pub fn fixed_by_2(p: &mut [u32]) {
    walk(p, 16, 4000, 2);
}

#[inline(never)]
pub fn from_by_2(p: &mut [u32], start: usize) {
    walk(p, start, 4000, 2);
}

#[inline(never)]
pub fn to_by_2(p: &mut [u32], end: usize) {
    walk(p, 16, end, 2);
}

#[inline(never)]
pub fn between_by_2(p: &mut [u32], start: usize, end: usize) {
    walk(p, start, end, 2);
}

#[inline(never)]
pub fn fixed_by_4(p: &mut [u32]) {
    walk(p, 16, 4000, 4);
}

#[inline(never)]
pub fn from_by_4(p: &mut [u32], start: usize) {
    walk(p, start, 4000, 4);
}

#[inline(never)]
pub fn to_by_4(p: &mut [u32], end: usize) {
    walk(p, 16, end, 4);
}

#[inline(never)]
pub fn between_by_4(p: &mut [u32], start: usize, end: usize) {
    walk(p, start, end, 4);
}

#[inline(never)]
pub fn fixed_by_8(p: &mut [u32]) {
    walk(p, 16, 4000, 8);
}

#[inline(never)]
pub fn from_by_8(p: &mut [u32], start: usize) {
    walk(p, start, 4000, 8);
}

#[inline(never)]
pub fn to_by_8(p: &mut [u32], end: usize) {
    walk(p, 16, end, 8);
}

#[inline(never)]
pub fn between_by_8(p: &mut [u32], start: usize, end: usize) {
    walk(p, start, end, 8);
}

#[inline(never)]
pub fn fixed_by_16(p: &mut [u32]) {
    walk(p, 16, 4000, 16);
}

#[inline(never)]
pub fn from_by_16(p: &mut [u32], start: usize) {
    walk(p, start, 4000, 16);
}

#[inline(never)]
pub fn to_by_16(p: &mut [u32], end: usize) {
    walk(p, 16, end, 16);
}

#[inline(never)]
pub fn between_by_16(p: &mut [u32], start: usize, end: usize) {
    walk(p, start, end, 16);
}

/// Runs every loop, and returns a hash of the buffer.
pub fn walk_all(p: &mut [u32], start: usize, end: usize) -> u32 {
    fixed_by_1(p);
    from_by_1(p, start);
    to_by_1(p, end);
    between_by_1(p, start, end);
    fixed_by_2(p);
    from_by_2(p, start);
    to_by_2(p, end);
    between_by_2(p, start, end);
    fixed_by_4(p);
    from_by_4(p, start);
    to_by_4(p, end);
    between_by_4(p, start, end);
    fixed_by_8(p);
    from_by_8(p, start);
    to_by_8(p, end);
    between_by_8(p, start, end);
    fixed_by_16(p);
    from_by_16(p, start);
    to_by_16(p, end);
    between_by_16(p, start, end);
    p.iter().fold(0u32, |hash, &item| hash.rotate_left(5).wrapping_add(item))
}

fn main() {
    let mut p = vec![0u32; 4000];
    for (start, end) in [(0, 4000), (32, 32), (16, 80), (0, 40)] {
        println!("{}", walk_all(&mut p, black_box(start), black_box(end)));
    }
}
