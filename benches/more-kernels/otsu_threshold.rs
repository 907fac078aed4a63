//! Binarises a greyscale image at the threshold chosen by Otsu's method.

use std::hint::black_box;

#[inline(never)]
fn kernel(image: &Vec<Vec<u8>>, mask: &mut Vec<Vec<u8>>) -> u8 {
    let height = image.len();
    let width = image[0].len();
    let mut histogram = [0u32; 256];
    for row in image {
        for &p in row {
            histogram[p as usize] += 1;
        }
    }

    let total = (width * height) as f64;
    let mut sum_all = 0.0;
    for level in 0..256 {
        sum_all += level as f64 * histogram[level] as f64;
    }
    let mut dark = 0.0;
    let mut sum_dark = 0.0;
    let mut best = 0.0;
    let mut threshold = 0u8;
    for level in 0..256 {
        dark += histogram[level] as f64;
        sum_dark += level as f64 * histogram[level] as f64;
        if dark == 0.0 {
            continue;
        }
        if dark == total {
            break;
        }
        let gap = sum_dark / dark - (sum_all - sum_dark) / (total - dark);
        let variance = dark * (total - dark) * gap * gap;
        if variance > best {
            best = variance;
            threshold = level as u8;
        }
    }

    for y in 0..height {
        for x in 0..width {
            mask[y][x] = if image[y][x] > threshold { 255 } else { 0 };
        }
    }
    threshold
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let width: usize = black_box(850);
    let height: usize = black_box(550);
    let reps: usize = black_box(400);

    let mut seed = 1979;
    let mut image = vec![vec![0u8; width]; height];
    for y in 0..height {
        for x in 0..width {
            let base = if y % 18 < 10 && x % 9 < 4 { 20 } else { 140 };
            image[y][x] = (base + next(&mut seed) % 53 + next(&mut seed) % 59) as u8;
        }
    }
    let mut mask = image.clone();
    let mut check = 0u64;
    for _ in 0..reps {
        check += kernel(black_box(&image), &mut mask) as u64;
    }
    for row in &mask {
        for &m in row {
            check = check.wrapping_mul(3).wrapping_add(m as u64);
        }
    }
    println!("otsu_threshold {check:x}");
}
