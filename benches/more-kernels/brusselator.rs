//! Brusselator reaction-diffusion of two chemicals on a grid that wraps round at the edges.

use std::hint::black_box;

fn laplacian(f: &[Vec<f64>], y: usize, x: usize) -> f64 {
    let h = f.len();
    let w = f[y].len();
    f[(y + h - 1) % h][x] + f[(y + 1) % h][x] + f[y][(x + w - 1) % w] + f[y][(x + 1) % w] - 4.0 * f[y][x]
}

#[inline(never)]
fn kernel(u: &[Vec<f64>], v: &[Vec<f64>], new_u: &mut [Vec<f64>], new_v: &mut [Vec<f64>], a: f64, b: f64) {
    let dt = 0.005;
    for y in 0..u.len() {
        for x in 0..u[y].len() {
            let reaction = u[y][x] * u[y][x] * v[y][x];
            new_u[y][x] = u[y][x] + dt * (a - (b + 1.0) * u[y][x] + reaction + 2.0 * laplacian(u, y, x));
            new_v[y][x] = v[y][x] + dt * (b * u[y][x] - reaction + 16.0 * laplacian(v, y, x));
        }
    }
}

fn main() {
    let height: usize = black_box(150);
    let width: usize = black_box(200);
    let repeats: usize = black_box(980);
    let (a, b) = (black_box(3.0), black_box(6.0));
    let mut u = vec![vec![a; width]; height];
    let mut v = vec![vec![b / a; width]; height];
    let mut seed = 1968;
    for y in 0..height {
        for x in 0..width {
            u[y][x] += 0.3 * uniform(&mut seed);
        }
    }
    let mut new_u = u.clone();
    let mut new_v = v.clone();
    for _ in 0..repeats {
        kernel(&u, &v, &mut new_u, &mut new_v, a, b);
        std::mem::swap(&mut u, &mut new_u);
        std::mem::swap(&mut v, &mut new_v);
    }
    let mut total = 0.0;
    for y in 0..height {
        for x in 0..width {
            total += u[y][x] * v[y][x];
        }
    }
    println!("brusselator {total}");
}

/// Uniform between 0 and 1.
fn uniform(seed: &mut u32) -> f64 {
    *seed = seed.wrapping_mul(22695477).wrapping_add(1);
    (*seed >> 6) as f64 / 67108864.0
}
