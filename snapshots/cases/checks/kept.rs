// Each kept check says why.
// lathe: explain
pub fn gather(values: &[f32], columns: &[u32]) -> f32 {
    let mut sum = 0.0;
    for &column in columns {
        sum += values[column as usize];
    }
    sum
}

pub fn hops(next: &[usize], count: usize) -> usize {
    let mut at = 0;
    for _ in 0..count {
        at = next[at];
    }
    at
}

pub fn diagonal(rows: &[Vec<i32>]) -> i32 {
    let mut sum = 0;
    for i in 0..rows.len() {
        sum += rows[i][i];
    }
    sum
}
