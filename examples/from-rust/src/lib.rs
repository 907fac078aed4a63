//! The functions of `kernels.rs`, compiled by Lathe, with the signatures that they have there.

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

#[test]
fn multiplies() {
    let mut product = [0.0; 4];
    multiply(2, &[1.0, 2.0, 3.0, 4.0], &[5.0, 6.0, 7.0, 8.0], &mut product);
    assert_eq!(product, [19.0, 22.0, 43.0, 50.0]);
}
