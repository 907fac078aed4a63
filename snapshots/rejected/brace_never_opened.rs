fn main() {
    let mut sum = 0;
    for value in [1, 2]
        sum += value;
    }
    println!("{sum}");
}
