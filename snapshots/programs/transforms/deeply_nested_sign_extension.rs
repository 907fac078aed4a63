//! A sign extension keeps its sign when it lies just as deep in an expression as the analysis looks.

use std::hint::black_box;

#[inline(never)]
fn pick(a: &[u8], p: i32, y: i64, c: bool) -> u8 {
    let first = p as i64;
    let mut x = first;
    x = x + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y;
    x = x + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y + y;
    let value = a[x as usize];
    assert!(if c { first } else { 0 } >= 0);
    value
}

fn main() {
    println!("{}", pick(&[7; 64], black_box(-1), black_box(1), black_box(true)));
}
