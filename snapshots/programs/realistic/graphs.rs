//! Shortest paths with a binary heap of tuples, and a spanning tree with merge sort and union-find.

use std::mem::swap;

type Edge = (u32, usize, usize);

const FAR: u64 = u64::MAX;

fn random(seed: &mut u32, below: usize) -> usize {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed as usize % below
}

fn push(heap: &mut [(u64, usize)], len: &mut usize, entry: (u64, usize)) {
    let mut at = *len;
    *len += 1;
    heap[at] = entry;
    while at > 0 && heap[(at - 1) / 2] > heap[at] {
        heap.swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
}

fn pop(heap: &mut [(u64, usize)], len: &mut usize) -> (u64, usize) {
    *len -= 1;
    heap.swap(0, *len);
    let mut at = 0;
    loop {
        let least =
            (2 * at + 1..*len).take(2).fold(at, |best, child| if heap[child] < heap[best] { child } else { best });
        if least == at {
            break heap[*len];
        }
        heap.swap(at, least);
        at = least;
    }
}

fn adjacency(nodes: usize, edges: &[Edge]) -> Vec<Vec<(usize, u32)>> {
    let mut degree = vec![0; nodes];
    for &(_, from, _) in edges {
        degree[from] += 1;
    }
    let mut lists = vec![vec![]; nodes];
    for (list, &count) in lists.iter_mut().zip(&degree) {
        *list = vec![(0, 0); count];
    }
    for &(weight, from, to) in edges.iter().rev() {
        degree[from] -= 1;
        lists[from][degree[from]] = (to, weight);
    }
    lists
}

fn distances(lists: &Vec<Vec<(usize, u32)>>) -> Vec<u64> {
    let mut heap = vec![(0, 0); 1 + lists.iter().map(Vec::len).sum::<usize>()];
    let (mut best, mut len) = (vec![FAR; lists.len()], 0);
    push(&mut heap, &mut len, (0, 0));
    while len != 0 {
        let (distance, node) = pop(&mut heap, &mut len);
        if best[node] != FAR {
            continue;
        }
        best[node] = distance;
        for (to, weight) in lists[node].iter().filter(|(to, _)| best[*to] == FAR) {
            push(&mut heap, &mut len, (distance + u64::from(*weight), *to));
        }
    }
    best
}

fn sorted(mut from: Vec<Edge>) -> Vec<Edge> {
    let (mut to, mut width) = (from.clone(), 1);
    while width < from.len() {
        for (out, run) in to.chunks_mut(2 * width).zip(from.chunks(2 * width)) {
            let (mut left, mut right) = run.split_at(width.min(run.len()));
            for slot in out {
                let side =
                    if right.is_empty() || !left.is_empty() && left[0] <= right[0] { &mut left } else { &mut right };
                *slot = side[0];
                *side = &side[1..];
            }
        }
        swap(&mut from, &mut to);
        width *= 2;
    }
    from
}

fn root(parent: &mut Vec<usize>, node: usize) -> usize {
    if parent[node] != node {
        let above = parent[node];
        parent[node] = root(parent, above);
    }
    parent[node]
}

fn main() {
    let (nodes, mut seed) = (2000, 7);
    let mut edges = vec![(0, 0, 0); 3 * nodes];
    for edge in &mut edges {
        *edge = (random(&mut seed, 100) as u32, random(&mut seed, nodes), random(&mut seed, nodes));
    }
    let best = distances(&adjacency(nodes, &edges));
    println!("{} unreached, {:?}", best.iter().filter(|&&d| d == FAR).count(), &best[..6]);

    let (mut parent, mut total) = (vec![0; nodes], 0);
    for (node, slot) in (0..).zip(&mut parent) {
        *slot = node;
    }
    for (weight, a, b) in sorted(edges) {
        match (root(&mut parent, a), root(&mut parent, b)) {
            (a, b) if a == b => {}
            (a, b) => (parent[a.max(b)], total) = (a.min(b), total + weight),
        }
    }
    println!("tree weight {total}");
}
