// Dependences decide between a wavefront, a skewed jam, a test of the distance, and nothing at all.
// lathe: explain --cpu haswell --target x86_64
pub fn paths(n: usize, costs: &[u32], table: &mut [u32]) {
    for i in 1..n {
        for j in 1..n {
            table[i * n + j] = costs[i * n + j] + table[(i - 1) * n + j].min(table[i * n + j - 1]);
        }
    }
}

pub fn relax(n: usize, grid: &mut [f64]) {
    for i in 1..n - 1 {
        for j in 1..n - 1 {
            grid[i * n + j] = (grid[(i - 1) * n + j + 1] + grid[i * n + j - 1] + grid[(i + 1) * n + j]) / 3.0;
        }
    }
}

pub fn echo(samples: &mut [i32], delay: usize) {
    for at in delay..samples.len() {
        samples[at] += samples[at - delay] / 2;
    }
}

pub fn running_sum(values: &mut [i32]) {
    for at in 1..values.len() {
        values[at] += values[at - 1];
    }
}
