//! The body of a loop need not end by yielding.

use std::hint::black_box;

fn main() {
    let a = vec![5u64; black_box(10)];
    let mut c = 1u8;
    'o: for i in 0..black_box(10usize) {
        let mut j = 0;
        loop {
            if a[j] > 3 {
                c = c * 3 + j as u8;
                continue 'o;
            }
            j += 1;
        }
    }
    println!("{c}");
}
