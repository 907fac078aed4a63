fn main() {
    let sum = (1 + 2;
    println!("{sum}");
}
