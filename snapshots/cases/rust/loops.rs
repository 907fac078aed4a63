// lathe: build -O0 --emit loop
// Each chain is one `loop.for`, with the counter that a person would give it.
fn countdown(out: &mut [u32], n: usize) {
    for i in (1..n).rev().step_by(2) {
        out[i] = 7;
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).skip(1).map(|(x, y)| x * y).sum()
}

// The two conditions leave the loop one after the other.
fn run_length(text: &[u8]) -> usize {
    let mut n = 0;
    while n < text.len() && text[n] == b' ' {
        n += 1;
    }
    n
}

// The vector is never replaced, so its header is read once.
fn clear_column(grid: &mut Vec<Vec<u8>>, column: usize) {
    for row in grid.iter_mut() {
        row[column] = 0;
    }
}
