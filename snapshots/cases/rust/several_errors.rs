// lathe: check
fn misspelt(values: &[f64]) -> f64 {
    let total: f64 = valeus.iter().sum();
    total.sqrt() / valeus.len() as f64 + total.florr()
}

fn unfinished() -> i32 {
    let x = 5
    x + 1
}

fn borrowed(cells: &mut [i32], spare: Vec<i32>) {
    for cell in cells.iter() {
        cells[0] += cell;
        drop(spare);
    }
}

fn uncovered(pair: (u8, bool)) -> u8 {
    match pair {
        (0, _) | (_, true) => 0,
        (n @ 2.., false) => n,
    }
}

fn main() {
    let n = 0;
    println!("{}", unfinished() / n);
}
