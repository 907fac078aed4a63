//! Shell sort of each lap's (time, runner) records by time.

use std::hint::black_box;

#[inline(never)]
pub fn sort_by_time(records: &mut [(f32, u32)]) {
    let mut gap = 1;
    while gap < records.len() / 3 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for next in gap..records.len() {
            let moving = records[next];
            let mut hole = next;
            loop {
                if hole < gap || records[hole - gap].0 <= moving.0 {
                    break;
                }
                records[hole] = records[hole - gap];
                hole -= gap;
            }
            records[hole] = moving;
        }
        gap /= 3;
    }
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let runners: usize = black_box(2500);
    let laps: usize = black_box(200);
    let races: u32 = black_box(4);

    let mut seed = 150461;
    let mut records = vec![(0.0f32, 0u32); runners * laps];

    let mut sum = 0u64;
    for _ in 0..races {
        for lap in records.chunks_exact_mut(runners) {
            for i in 0..runners {
                lap[i] = (55.0 + (xorshift(&mut seed) % 50_000) as f32 * 0.001, i as u32);
            }
            sort_by_time(lap);
        }
        for r in &records {
            sum = (sum ^ r.1 as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
        }
    }
    println!("shell_sort {sum:x}");
}
