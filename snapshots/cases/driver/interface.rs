// lathe: build --emit header -o -
// lathe: build --emit bindings
// lathe: build -o unused
// lathe: explain --function absent
pub fn blur(image: &mut [[u8; 3]], weights: &[[f32; 4]; 4], count: &mut u64, invert: bool) -> isize {
    *count += image.len() as u64;
    (invert && weights[0][0] > 0.0) as isize
}
