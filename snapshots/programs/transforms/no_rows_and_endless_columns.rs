//! An inner loop that would all but never end does not run when it moves outside a loop that has no trips.

use std::hint::black_box;

#[inline(never)]
fn blocked(a: &mut [u8], b: &[u8], n: usize) {
    for _ in 0..n {
        for j in 1..n.wrapping_sub(1) {
            for k in 0..n {
                a[j] = a[j].wrapping_add(b[k * n + j]);
            }
        }
    }
}

#[inline(never)]
fn exchanged(a: &mut [u8], n: usize) {
    for j in 0..n {
        for i in 0..n.wrapping_sub(1) {
            a[i * n + j] += 1;
        }
    }
}

fn main() {
    let (mut a, b) = (vec![1; 100], vec![2; 100]);
    for n in [0, 9] {
        blocked(&mut a, &b, black_box(n));
        exchanged(&mut a, black_box(n));
    }
    println!("{a:?}");
}
