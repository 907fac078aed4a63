//! A pivot that changes as its loop passes it, a sorting network, a torus, and lanes that gather or only share.

#[inline(never)]
fn trisolv(n: usize, l: &[f64], x: &mut [f64], b: &[f64]) {
    for i in 0..n {
        let mut s = b[i];
        for j in 0..i {
            s -= l[i * n + j] * x[j];
        }
        x[i] = s / l[i * n + i];
    }
}

#[inline(never)]
fn torus(w: i32, h: i32, a: &[u8], b: &mut [u8]) {
    for y in 0..h {
        for x in 0..w {
            let mut n = 0;
            for dy in -1..=1 {
                for dx in -1..=1 {
                    if dx == 0 && dy == 0 {
                        continue;
                    }
                    n += a[((y + dy).rem_euclid(h) * w + (x + dx).rem_euclid(w)) as usize];
                }
            }
            b[(y * w + x) as usize] = (n == 3) as u8;
        }
    }
}

#[inline(never)]
fn median(w: usize, h: usize, a: &[u8], b: &mut [u8]) {
    for y in 1..h - 1 {
        for x in 1..w - 1 {
            let mut v = [0u8; 9];
            let mut k = 0;
            for dy in 0..3 {
                for dx in 0..3 {
                    v[k] = a[(y + dy - 1) * w + x + dx - 1];
                    k += 1;
                }
            }
            for i in 0..5 {
                for j in i + 1..9 {
                    if v[j] < v[i] {
                        v.swap(i, j);
                    }
                }
            }
            b[y * w + x] = v[4];
        }
    }
}

#[inline(never)]
fn goertzel(x: &[f32], coef: &[f32], out: &mut [f32]) {
    for (b, &c) in coef.iter().enumerate() {
        let (mut s1, mut s2) = (0.0, 0.0);
        for &v in x {
            let s = v + c * s1 - s2;
            s2 = s1;
            s1 = s;
        }
        out[b] = s1 * s1 + s2 * s2 - c * s1 * s2;
    }
}

#[inline(never)]
fn floyd(n: usize, d: &mut [Vec<i32>]) {
    for k in 0..n {
        for i in 0..n {
            for j in 0..n {
                d[i][j] = d[i][j].min(d[i][k] + d[k][j]);
            }
        }
    }
}

fn main() {
    let mut state = 1u32;
    for n in [3usize, 17, 40, 70] {
        let (mut distances, mut bytes, mut floats) = (vec![vec![0; n]; n], vec![0u8; n * n], vec![0.0; n * n]);
        for at in 0..n * n {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            distances[at / n][at % n] = (state >> 20) as i32 - 40;
            bytes[at] = (state >> 24) as u8;
            floats[at] = 1.0 + (state >> 24) as f64 / 999.0;
        }
        floyd(n, &mut distances);
        let (mut ranks, mut cells, mut solution, mut powers) =
            (vec![0; n * n], vec![0; n * n], vec![0.0; n], vec![0.0; n]);
        median(n, n, &bytes, &mut ranks);
        for byte in bytes.iter_mut() {
            *byte &= 1;
        }
        torus(n as i32, n as i32, &bytes, &mut cells);
        trisolv(n, &floats, &mut solution, &floats[n..]);
        let mut signal = vec![0.0; n];
        for at in 0..n {
            signal[at] = floats[at] as f32;
        }
        goertzel(&signal, &signal, &mut powers);
        println!(
            "{:?} {:?} {:?} {:?} {:?} {:?}",
            distances[1],
            distances[n - 1],
            &ranks[n..2 * n],
            &cells[..2 * n],
            solution,
            powers
        );
    }
}
