//! Breadth-first search through a grid with random walls, giving the number of steps to every open cell.

use std::hint::black_box;

const MOVES: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// Returns the number of cells reached. The others keep a distance of -1.
#[inline(never)]
fn kernel(maze: &[Vec<u8>], start: (i32, i32), dist: &mut [Vec<i32>], queue: &mut [(i32, i32)]) -> usize {
    let rows = maze.len() as i32;
    let cols = maze[0].len() as i32;
    for row in dist.iter_mut() {
        row.fill(-1);
    }
    dist[start.0 as usize][start.1 as usize] = 0;
    queue[0] = start;
    let mut head = 0;
    let mut tail = 1;
    while head < tail {
        let (r, c) = queue[head];
        head += 1;
        for (dr, dc) in MOVES {
            let (nr, nc) = (r + dr, c + dc);
            if nr < 0 || nc < 0 || nr >= rows || nc >= cols {
                continue;
            }
            if maze[nr as usize][nc as usize] != b'#' && dist[nr as usize][nc as usize] < 0 {
                dist[nr as usize][nc as usize] = dist[r as usize][c as usize] + 1;
                queue[tail] = (nr, nc);
                tail += 1;
            }
        }
    }
    tail
}

fn main() {
    let rows: usize = black_box(280);
    let cols: usize = black_box(330);
    let repeats: usize = black_box(120);
    let mut seed = 1959;
    let mut maze = vec![vec![b'.'; cols]; rows];
    for row in maze.iter_mut() {
        for cell in row.iter_mut() {
            if next(&mut seed) % 100 < 28 {
                *cell = b'#';
            }
        }
    }
    let mut dist = vec![vec![0; cols]; rows];
    let mut queue = vec![(0, 0); rows * cols];
    let mut reached = 0;
    let mut steps = 0i64;
    for _ in 0..repeats {
        let r = next(&mut seed) as usize % rows;
        let c = next(&mut seed) as usize % cols;
        reached += kernel(&maze, (r as i32, c as i32), &mut dist, &mut queue);
        steps += dist[rows / 2].iter().map(|&d| d as i64).sum::<i64>();
    }
    println!("maze_search {reached} {steps}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}
