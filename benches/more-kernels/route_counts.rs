//! Counts the routes across two stages of a network, as a product of integer matrices.

use std::hint::black_box;

#[inline(never)]
pub fn chain(first: &[Vec<i64>], second: &[Vec<i64>], routes: &mut [Vec<i64>]) {
    for (legs, totals) in first.iter().zip(routes.iter_mut()) {
        for (end, total) in totals.iter_mut().enumerate() {
            *total = 0;
            for (via, &count) in legs.iter().enumerate() {
                *total += count * second[via][end];
            }
        }
    }
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let starts: usize = black_box(620);
    let stops: usize = black_box(700);
    let ends: usize = black_box(680);
    let timetables: u32 = black_box(1);

    let mut seed = 197975;
    let mut first = vec![vec![0i64; stops]; starts];
    let mut second = vec![vec![0i64; ends]; stops];
    let mut routes = vec![vec![0i64; ends]; starts];

    let mut sum = 0u64;
    for _ in 0..timetables {
        for via in 0..stops {
            for s in 0..starts {
                first[s][via] = (rand(&mut seed) % 30) as i64;
            }
            for e in 0..ends {
                second[via][e] = (rand(&mut seed) % 30) as i64;
            }
        }
        chain(&first, &second, &mut routes);
        for row in &routes {
            for &r in row {
                sum = (sum ^ r as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
            }
        }
    }
    println!("route_counts {sum:x}");
}
