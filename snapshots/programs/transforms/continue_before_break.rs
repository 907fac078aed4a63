//! A `continue` in a side that ends by breaking cannot become an `else`.

use std::hint::black_box;

fn main() {
    for i in 0..black_box(10) {
        if i > 2 {
            println!("a");
            if i > 4 {
                if i == 5 {
                    continue;
                }
                println!("b");
                break;
            }
        }
    }
}
