//! A million lines of integers.

fn main() {
    for i in 0..1_000_000u64 {
        println!("{i} {:>8} {:x}", i * 7919 % 100003, i);
    }
}
