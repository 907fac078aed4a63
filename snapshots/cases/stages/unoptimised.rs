// One checked loop at each stage, as it was written.
// lathe: build -O0 --target x86_64 --function last --emit loop
// lathe: build -O0 --target x86_64 --function last --emit cfg
// lathe: build -O0 --target armv7 --function last --emit llvm-dialect
// lathe: build -O0 --target armv7 --function last --emit llvm-ir
// lathe: explain -O0 --format json
pub fn last(values: &[u8], n: usize) -> u8 {
    let mut found = 0;
    for i in 0..n {
        found = values[i];
    }
    found
}
