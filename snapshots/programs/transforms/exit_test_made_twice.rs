//! A branch on the exit condition that does not leave is not the exit test.

use std::hint::black_box;

fn main() {
    let (n, mut i) = (black_box(3), 0);
    loop {
        let last = i >= n;
        if last {
            println!("last:");
        }
        println!("{i}");
        if last {
            break;
        }
        i += 1;
    }
    println!("end");
}
