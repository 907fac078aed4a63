// lathe: check
// Each construct is named once, and what uses it adds no noise.
use std::collections::HashMap;

struct Point { x: f64 }

fn largest<T>(values: &[T]) -> T { values[0] }

fn first(values: &[u8]) -> &u8 { &values[0] }

fn main() {
    let mut all = Vec::new();
    all.push(Point { x: largest(&[1.0]) });
    let (double, name) = (|x| 2 * x, "name".to_string());
    let most = [1, 2].iter().max().unwrap();
    if let Some(x) = HashMap::new().get(name) {}
    println!("{} {most} {}", double(2), first(b"a"));
}
