//! Length of the longest palindromic subsequence, filling the table from the bottom row up.

use std::hint::black_box;

#[inline(never)]
fn kernel(s: &[u8], dp: &mut Vec<Vec<u32>>) -> u32 {
    let n = s.len();
    for i in (0..n).rev() {
        dp[i][i] = 1;
        for j in i + 1..n {
            dp[i][j] = if s[i] == s[j] { dp[i + 1][j - 1] + 2 } else { dp[i + 1][j].max(dp[i][j - 1]) };
        }
    }
    dp[0][n - 1]
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(900);
    let reps: usize = black_box(400);

    let mut rng = 7_654_321;
    let mut text = vec![0u8; n];
    let mut dp = vec![vec![0u32; n]; n];
    let mut check = 0u32;
    for _ in 0..reps {
        for c in text.iter_mut() {
            *c = b'a' + (xorshift(&mut rng) % 26) as u8;
        }
        check = check.wrapping_mul(131).wrapping_add(kernel(&text, &mut dp));
    }
    println!("palindrome_subsequence {check}");
}
