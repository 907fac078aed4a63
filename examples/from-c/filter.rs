//! Each `pub fn` is exported under its own name. C sees a slice as a pointer and a length.

pub fn moving_sum(input: &[i32], width: usize, output: &mut [i32]) {
    for i in 0..output.len() {
        let mut sum = 0;
        for k in 0..width {
            sum += input[i + k];
        }
        output[i] = sum;
    }
}

pub fn peak(values: &[i32]) -> i32 {
    values.iter().fold(i32::MIN, |best, &value| best.max(value))
}
