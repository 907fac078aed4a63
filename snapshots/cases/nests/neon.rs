// An outer loop in NEON lanes. On ARMv7 only integers get them, since its vectors flush subnormals.
// lathe: build --function sum_rows --emit asm --target aarch64
// lathe: build --function sum_rows --emit asm --target armv7 --cpu cortex-a9
// lathe: explain --function sum_floats --target armv7 --cpu cortex-a9
pub fn sum_rows(rows: &[[i32; 8]], sums: &mut [i32; 8]) {
    for column in 0..8 {
        let mut sum = 0;
        for row in rows {
            sum += row[column];
        }
        sums[column] = sum;
    }
}

pub fn sum_floats(rows: &[[f32; 8]], sums: &mut [f32; 8]) {
    for column in 0..8 {
        let mut sum = 0.0;
        for row in rows {
            sum += row[column];
        }
        sums[column] = sum;
    }
}
