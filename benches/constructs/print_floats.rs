//! A million lines of floats.

fn main() {
    for i in 0..1_000_000u64 {
        let x = i as f64 / 997.0;
        println!("{x} {x:.3} {:?}", x as f32);
    }
}
