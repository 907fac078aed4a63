//! A branch that leaves only under a second condition is not the exit test.

use std::hint::black_box;

#[inline(never)]
fn f(n: u32, stop: bool) -> u32 {
    let (mut i, mut s) = (0, 0);
    loop {
        if i >= n {
            if stop {
                return 7;
            }
        }
        if i >= n {
            break;
        }
        s = s * 3 + i;
        i += 1;
    }
    s
}
fn main() {
    println!("{}", f(black_box(4), black_box(false)));
}
