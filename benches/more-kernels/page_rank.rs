//! PageRank over adjacency lists, with each page pushing its rank along its links.

use std::hint::black_box;

/// A page is (index of its first link, number of links).
#[inline(never)]
pub fn spread(pages: &[(u32, u32)], links: &[u32], damping: f32, rank: &[f32], next: &mut [f32]) {
    next.fill((1.0 - damping) / pages.len() as f32);
    for (&(first, degree), &own) in pages.iter().zip(rank) {
        let share = damping * own / degree as f32;
        for &target in &links[first as usize..(first + degree) as usize] {
            next[target as usize] += share;
        }
    }
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let n: usize = black_box(30_000);
    let most: u32 = black_box(28);
    let sweeps: u32 = black_box(600);

    let mut seed = 174218;
    let mut pages = vec![(0u32, 0u32); n];
    let mut edges = 0;
    for page in pages.iter_mut() {
        let degree = 1 + random(&mut seed) % most;
        *page = (edges, degree);
        edges += degree;
    }
    let mut links = vec![0u32; edges as usize];
    for link in links.iter_mut() {
        *link = random(&mut seed) % n as u32;
    }
    let mut rank = vec![1.0 / n as f32; n];
    let mut next = rank.clone();
    for _ in 0..sweeps {
        spread(&pages, &links, 0.85, &rank, &mut next);
        std::mem::swap(&mut rank, &mut next);
    }

    let mut sum = 0u64;
    for r in &rank {
        sum = (sum ^ r.to_bits() as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    println!("page_rank {sum:x}");
}
