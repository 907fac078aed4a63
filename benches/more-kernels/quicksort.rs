//! Recursive quicksort with Lomuto's partition.

use std::hint::black_box;

fn partition(a: &mut [i32], low: usize, high: usize) -> usize {
    let pivot = a[high];
    let mut store = low;
    for j in low..high {
        if a[j] < pivot {
            a.swap(store, j);
            store += 1;
        }
    }
    a.swap(store, high);
    store
}

#[inline(never)]
fn kernel(a: &mut [i32], low: usize, high: usize) {
    if low >= high {
        return;
    }
    let p = partition(a, low, high);
    if p > low {
        kernel(a, low, p - 1);
    }
    kernel(a, p + 1, high);
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(150_000);
    let reps: usize = black_box(24);

    let mut rng = 1961;
    let mut a = vec![0i32; n];
    let mut check = 0i64;
    for _ in 0..reps {
        for v in a.iter_mut() {
            *v = xorshift(&mut rng) as i32;
        }
        kernel(&mut a, 0, n - 1);
        for i in (0..n).step_by(29) {
            check = check.wrapping_mul(7).wrapping_add(a[i] as i64);
        }
    }
    assert!(a.windows(2).all(|w| w[0] <= w[1]));
    println!("quicksort {check}");
}
