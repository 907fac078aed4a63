//! Adjusted cosine similarity between the columns of a table of ratings.

use std::hint::black_box;

fn column_dot(table: &[Vec<f32>], a: usize, b: usize) -> f32 {
    let mut dot = 0.0;
    for row in table {
        dot += row[a] * row[b];
    }
    dot
}

/// Removes each user's average from `ratings` first.
#[inline(never)]
pub fn similarities(ratings: &mut [Vec<f32>], similar: &mut [Vec<f32>]) {
    let items = similar.len();
    for user in ratings.iter_mut() {
        let average = user.iter().sum::<f32>() / items as f32;
        for r in user.iter_mut() {
            *r -= average;
        }
    }
    let mut length = vec![0.0f32; items];
    for a in 0..items {
        length[a] = column_dot(ratings, a, a).sqrt();
        similar[a][a] = 1.0;
        for b in 0..a {
            let cosine = column_dot(ratings, a, b) / (length[a] * length[b]);
            similar[a][b] = cosine;
            similar[b][a] = cosine;
        }
    }
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let users: usize = black_box(1500);
    let items: usize = black_box(600);
    let surveys: u32 = black_box(1);

    let mut seed = 182137;
    let mut ratings = vec![vec![0.0f32; items]; users];
    let mut similar = vec![vec![0.0f32; items]; items];

    let mut sum = 0u64;
    for _ in 0..surveys {
        for user in ratings.iter_mut() {
            for r in user.iter_mut() {
                *r = (1 + xorshift(&mut seed) % 5) as f32;
            }
        }
        similarities(&mut ratings, &mut similar);
        for row in &similar {
            for s in row {
                sum = sum.wrapping_mul(92821).wrapping_add(s.to_bits() as u64);
            }
        }
    }
    println!("item_similarity {sum:x}");
}
