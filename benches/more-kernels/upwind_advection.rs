//! First-order upwind transport of a tracer by a fixed two-dimensional wind.

use std::hint::black_box;

/// `u` and `v` are Courant numbers.
#[inline(never)]
fn kernel(steps: u32, nx: usize, ny: usize, u: &[f32], v: &[f32], start: &[f32]) -> Vec<f32> {
    let mut c = start.to_vec();
    let mut updated = start.to_vec();
    for _ in 0..steps {
        for j in 1..ny - 1 {
            for i in 1..nx - 1 {
                let p = j * nx + i;
                let dx = if u[p] > 0.0 { c[p] - c[p - 1] } else { c[p + 1] - c[p] };
                let dy = if v[p] > 0.0 { c[p] - c[p - nx] } else { c[p + nx] - c[p] };
                updated[p] = c[p] - u[p] * dx - v[p] * dy;
            }
        }
        std::mem::swap(&mut c, &mut updated);
    }
    c
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let nx: usize = black_box(300);
    let ny: usize = black_box(220);
    let steps: u32 = black_box(60);
    let reps: usize = black_box(30);

    let mut rng = 1952;
    let mut u = vec![0.0f32; nx * ny];
    let mut v = vec![0.0f32; nx * ny];
    let mut tracer = vec![0.0f32; nx * ny];
    for j in 0..ny {
        for i in 0..nx {
            u[j * nx + i] = 0.8 * (0.5 - j as f32 / ny as f32);
            v[j * nx + i] = 0.8 * (i as f32 / nx as f32 - 0.5);
            tracer[j * nx + i] = 1.0 + (xorshift(&mut rng) % 256) as f32 / 64.0;
        }
    }
    for _ in 0..reps {
        tracer = kernel(steps, nx, ny, &u, &v, &tracer);
    }
    let hash = tracer.iter().fold(0u64, |h, c| h.wrapping_mul(509).wrapping_add(c.to_bits() as u64));
    println!("upwind_advection {hash:x}");
}
