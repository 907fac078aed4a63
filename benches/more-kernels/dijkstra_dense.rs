//! Dijkstra's shortest paths on an adjacency matrix, scanning for the nearest open vertex.

use std::hint::black_box;

const UNREACHED: u32 = u32::MAX;

/// A weight of zero means that there is no edge.
#[inline(never)]
fn kernel(graph: &Vec<Vec<u32>>, source: usize) -> Vec<u32> {
    let n = graph.len();
    let mut dist = vec![UNREACHED; n];
    let mut done = vec![false; n];
    dist[source] = 0;
    for _ in 0..n {
        let mut u = n;
        let mut nearest = UNREACHED;
        for v in 0..n {
            if !done[v] && dist[v] < nearest {
                nearest = dist[v];
                u = v;
            }
        }
        if u == n {
            break;
        }
        done[u] = true;
        for v in 0..n {
            if graph[u][v] != 0 && !done[v] && dist[u] + graph[u][v] < dist[v] {
                dist[v] = dist[u] + graph[u][v];
            }
        }
    }
    dist
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(700);
    let reps: usize = black_box(97);

    let mut rng = 1959;
    let mut graph = vec![vec![0u32; n]; n];
    for u in 0..n {
        for v in 0..n {
            if u != v && xorshift(&mut rng) % 10 < 8 {
                graph[u][v] = 1 + xorshift(&mut rng) % 5000;
            }
        }
    }
    let mut total = 0u64;
    for rep in 0..reps {
        let dist = kernel(&graph, rep % n);
        for &d in &dist {
            total += d as u64;
        }
    }
    println!("dijkstra_dense {total}");
}
