/// `product = a * b`, for square matrices of `n` rows.
pub fn multiply(n: usize, a: &[f64], b: &[f64], product: &mut [f64]) {
    for i in 0..n {
        for j in 0..n {
            let mut sum = 0.0;
            for k in 0..n {
                sum += a[i * n + k] * b[k * n + j];
            }
            product[i * n + j] = sum;
        }
    }
}
