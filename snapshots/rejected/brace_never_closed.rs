fn total(values: &[i32]) -> i32 {
    let mut sum = 0;
    for value in values {
        sum += value;
    sum
}

fn main() {
    println!("{}", total(&[1]));
}
