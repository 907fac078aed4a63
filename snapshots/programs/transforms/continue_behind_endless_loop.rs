//! The side that leaves a loop holds a `continue` that is never reached.

use std::hint::black_box;

fn yes() -> bool {
    true
}
fn main() {
    let (n, mut i) = (black_box(3), 0);
    loop {
        if i >= n {
            while yes() {
                if black_box(true) {
                    return;
                }
            }
            if black_box(true) {
                continue;
            }
            break;
        }
        println!("{i}");
        i += 1;
    }
}
