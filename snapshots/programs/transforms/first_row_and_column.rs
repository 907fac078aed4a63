//! Tables whose first row and column are told apart inside their loops.

#[inline(never)]
fn seam(w: usize, h: usize, e: &[u32], c: &mut [u32]) {
    for y in 1..h {
        for x in 0..w {
            let mut b = c[(y - 1) * w + x];
            if x > 0 {
                b = b.min(c[(y - 1) * w + x - 1]);
            }
            if x + 1 < w {
                b = b.min(c[(y - 1) * w + x + 1]);
            }
            c[y * w + x] = b + e[y * w + x];
        }
    }
}

#[inline(never)]
fn edit(a: &[u8], b: &[u8], d: &mut [Vec<u32>]) {
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            d[i][j] = if i == 0 {
                j as u32
            } else if j == 0 {
                i as u32
            } else {
                (d[i - 1][j] + 1).min(d[i][j - 1] + 1).min(d[i - 1][j - 1] + (a[i - 1] != b[j - 1]) as u32)
            };
        }
    }
}

fn main() {
    let mut state = 1u32;
    for n in [0usize, 1, 17, 40, 70] {
        let (mut text, mut energy) = (vec![0u8; 2 * n + 3], vec![0u32; n * n]);
        for letter in text.iter_mut() {
            state = state.wrapping_mul(1664525).wrapping_add(1013904223);
            *letter = (state >> 30) as u8;
        }
        for at in 0..n * n {
            energy[at] = (at * at % 97) as u32;
        }
        let (mut table, mut costs) = (vec![vec![7; n + 4]; n + 1], energy.clone());
        edit(&text[..n], &text[n..], &mut table);
        seam(n, n, &energy, &mut costs);
        println!("{:?} {:?} {:?}", table[n / 2], table[n], &costs[n * n - n..]);
    }
}
