//! D2Q9 lattice Boltzmann flow on a periodic grid: streaming and BGK collision in one pass.

use std::hint::black_box;

const CX: [i32; 9] = [0, 1, 0, -1, 0, 1, -1, -1, 1];
const CY: [i32; 9] = [0, 0, 1, 0, -1, 1, 1, -1, -1];
const WEIGHT: [f32; 9] =
    [4.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0];

#[inline(never)]
fn kernel(nx: i32, ny: i32, omega: f32, old: &[[f32; 9]], new: &mut [[f32; 9]]) {
    for y in 0..ny {
        for x in 0..nx {
            let mut f = [0.0f32; 9];
            let (mut rho, mut ux, mut uy) = (0.0, 0.0, 0.0);
            for d in 0..9 {
                let sx = (x - CX[d] + nx) % nx;
                let sy = (y - CY[d] + ny) % ny;
                f[d] = old[(sy * nx + sx) as usize][d];
                rho += f[d];
                ux += f[d] * CX[d] as f32;
                uy += f[d] * CY[d] as f32;
            }
            ux /= rho;
            uy /= rho;
            let speed2 = ux * ux + uy * uy;
            for d in 0..9 {
                let cu = CX[d] as f32 * ux + CY[d] as f32 * uy;
                let equilibrium = WEIGHT[d] * rho * (1.0 + 3.0 * cu + 4.5 * cu * cu - 1.5 * speed2);
                new[(y * nx + x) as usize][d] = f[d] + omega * (equilibrium - f[d]);
            }
        }
    }
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let nx: i32 = black_box(180);
    let ny: i32 = black_box(100);
    let reps: usize = black_box(660);

    let mut seed = 29;
    let mut cells = vec![WEIGHT; (nx * ny) as usize];
    for cell in cells.iter_mut() {
        for f in cell.iter_mut() {
            *f *= 1.0 + (next(&mut seed) % 100) as f32 * 0.001;
        }
    }
    let mut spare = cells.clone();
    for _ in 0..reps {
        kernel(nx, ny, black_box(1.4), &cells, &mut spare);
        std::mem::swap(&mut cells, &mut spare);
    }
    let mut hash = 0u32;
    for cell in &cells {
        for f in cell {
            hash = hash.wrapping_mul(43).wrapping_add(f.to_bits());
        }
    }
    println!("lattice_boltzmann {hash:x}");
}
