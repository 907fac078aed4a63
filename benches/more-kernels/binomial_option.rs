//! Price of an American put by backward induction through a binomial tree.

use std::hint::black_box;

#[inline(never)]
fn kernel(spot: f64, strike: f64, rate: f64, volatility: f64, steps: usize) -> f64 {
    let dt = 1.0 / steps as f64;
    let up = (volatility * dt.sqrt()).exp();
    let down = 1.0 / up;
    let growth = (rate * dt).exp();
    let p = (growth - down) / (up - down);
    let discount = 1.0 / growth;

    let mut price = vec![0.0; steps + 1];
    let mut value = vec![0.0; steps + 1];
    price[0] = spot * (-volatility * dt.sqrt() * steps as f64).exp();
    for i in 1..=steps {
        price[i] = price[i - 1] * up * up;
    }
    for i in 0..=steps {
        value[i] = (strike - price[i]).max(0.0);
    }
    for step in (0..steps).rev() {
        for i in 0..=step {
            price[i] *= up;
            let hold = discount * (p * value[i + 1] + (1.0 - p) * value[i]);
            value[i] = hold.max(strike - price[i]);
        }
    }
    value[0]
}

fn main() {
    let steps: usize = black_box(800);
    let repeats: usize = black_box(830);
    let mut seed = 1979;
    let mut total = 0.0;
    for _ in 0..repeats {
        let strike = 80.0 + 40.0 * uniform(&mut seed);
        let volatility = 0.15 + 0.3 * uniform(&mut seed);
        total += kernel(black_box(100.0), strike, black_box(0.04), volatility, steps);
    }
    println!("binomial_option {total:.9}");
}

/// Uniform between 0 and 1.
fn uniform(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(22695477).wrapping_add(1);
    (*seed >> 6) as f64 / 67108864.0
}
