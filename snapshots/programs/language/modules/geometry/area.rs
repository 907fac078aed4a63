use super::{Point, cross};

pub fn polygon(corners: &[Point], count: usize) -> f64 {
    (0..count).map(|i| cross(corners[i], corners[(i + 1) % count])).sum::<f64>() / crate::util::SCALE
}
