//! Uses threads, thread-locals, unwinding and much of `std`, which fat LTO brings into one module of LLVM IR.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;

thread_local! {
    static DROPS: Cell<u32> = const { Cell::new(0) };
}

struct Counted(u32);

impl Drop for Counted {
    fn drop(&mut self) {
        DROPS.set(DROPS.get() * 10 + self.0);
    }
}

#[inline(never)]
fn scale_into(from: &[u32], to: &mut [u32], rows: usize, columns: usize) {
    let mut progress = Counted(0);
    for row in 0..rows {
        progress.0 += 1;
        for column in 0..columns {
            to[row * columns + column] = 3 * from[column * rows + row];
        }
    }
}

fn main() {
    std::panic::set_hook(Box::new(|panic| println!("{panic}")));
    let from: Vec<u32> = (0..12).collect();
    let mut to = [0; 12];
    scale_into(&from, &mut to, black_box(3), black_box(4));
    let failed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        scale_into(&to.clone(), &mut to[..black_box(6)], black_box(3), black_box(4));
    }));
    println!("{} {to:?} {}", failed.is_err(), DROPS.get());

    let text = "the quick brown fox jumps over the lazy dog and the Straße".repeat(black_box(50));
    let counts = std::thread::scope(|scope| {
        let count = || {
            let mut counts = HashMap::<String, usize>::new();
            text.split(' ').for_each(|word| *counts.entry(word.to_uppercase()).or_default() += 1);
            counts
        };
        scope.spawn(count).join().unwrap()
    });
    println!("{:?}", counts.into_iter().collect::<BTreeMap<_, _>>());
    let mut roots: Vec<f64> = (0..=black_box(500u32)).map(|n| f64::from(n * 7919 % 501).sqrt()).collect();
    roots.sort_by(f64::total_cmp);
    println!("{} {:e} {:?}", roots[250], roots[499], black_box("1.25e-300").parse::<f64>());
}
