//! Bottom-up merge sort with a scratch buffer.

use std::hint::black_box;

#[inline(never)]
fn kernel(a: &mut [u32], scratch: &mut [u32]) {
    let n = a.len();
    let mut width = 1;
    while width < n {
        for lo in (0..n).step_by(2 * width) {
            let mid = (lo + width).min(n);
            let hi = (lo + 2 * width).min(n);
            let (mut i, mut j, mut k) = (lo, mid, lo);
            while i < mid && j < hi {
                if a[i] <= a[j] {
                    scratch[k] = a[i];
                    i += 1;
                } else {
                    scratch[k] = a[j];
                    j += 1;
                }
                k += 1;
            }
            while i < mid {
                scratch[k] = a[i];
                i += 1;
                k += 1;
            }
            while j < hi {
                scratch[k] = a[j];
                j += 1;
                k += 1;
            }
        }
        a.copy_from_slice(scratch);
        width *= 2;
    }
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(100_000);
    let reps: usize = black_box(31);

    let mut rng = 1945;
    let mut data = vec![0u32; n];
    let mut scratch = vec![0u32; n];
    let mut hash = 0u64;
    for _ in 0..reps {
        for v in data.iter_mut() {
            *v = xorshift(&mut rng);
        }
        kernel(&mut data, &mut scratch);
        for &v in data.iter().step_by(17) {
            hash = hash.wrapping_mul(8191).wrapping_add(v as u64);
        }
    }
    println!("merge_sort {hash:x}");
}
