//! Modules in files and inline, imports, and names that C also has.

mod geometry;

mod util {
    pub const SCALE: f64 = 2.0;

    pub(crate) fn malloc(size: usize) -> usize {
        size + super::free()
    }
}

use geometry::{self as geo, area::*};
use util::malloc as grow;

pub fn free() -> usize {
    1
}

pub fn exp(x: f64) -> f64 {
    x.exp()
}

#[cfg(test)]
mod tests {
    struct Ignored;
}

fn main() {
    let corners: [geo::Point; 3] = [(0.0, 0.0), (4.0, 0.0), (0.0, 3.0)];
    println!("{} {} {}", grow(2), exp(std::hint::black_box(0.0)), polygon(&corners, 3));
    println!("{}", polygon(&corners, 4));
}
