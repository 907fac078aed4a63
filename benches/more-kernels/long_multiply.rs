//! Schoolbook multiplication of two big numbers held as 32-bit limbs, least significant first.

use std::hint::black_box;

#[inline(never)]
fn kernel(a: &[u32], b: &[u32], product: &mut [u32]) {
    product.fill(0);
    let mut i = 0;
    while i < a.len() {
        let mut carry = 0u64;
        let mut j = 0;
        while j < b.len() {
            let t = a[i] as u64 * b[j] as u64 + product[i + j] as u64 + carry;
            product[i + j] = t as u32;
            carry = t >> 32;
            j += 1;
        }
        product[i + j] = carry as u32;
        i += 1;
    }
}

fn main() {
    let limbs: usize = black_box(500);
    let repeats: usize = black_box(1100);
    let mut seed = 4096;
    let mut a = vec![0u32; limbs];
    let mut b = vec![0u32; limbs];
    for i in 0..limbs {
        a[i] = (next(&mut seed) << 16) ^ next(&mut seed);
        b[i] = (next(&mut seed) << 16) ^ next(&mut seed);
    }
    let mut product = vec![0u32; 2 * limbs];
    for _ in 0..repeats {
        kernel(&a, &b, &mut product);
        // The middle of the product is the next factor.
        a.copy_from_slice(&product[limbs / 2..limbs / 2 + limbs]);
    }
    let hash = product.iter().fold(0u64, |h, &limb| h.wrapping_mul(10_007).wrapping_add(limb as u64));
    println!("long_multiply {hash:x}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
