//! The README's chart: one bar for each speed-up, on a logarithmic scale.

use std::fmt::Write;

const BAR_WIDTH: f64 = 26.0;
const LEFT: f64 = 44.0;
/// Where a speed-up of 1 is, and how far each doubling is above it.
const BASELINE: f64 = 210.0;
const DOUBLING: f64 = 30.0;

/// The chart as SVG, with the bars in falling order.
pub fn chart(title: &str, mut bars: Vec<(String, f64)>) -> String {
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (width, level) = (LEFT + BAR_WIDTH * bars.len() as f64 + 10.0, |ratio: f64| BASELINE - DOUBLING * ratio.log2());
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} 310' font-family='sans-serif' font-size='11'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{}' y='18' text-anchor='end' font-size='13'>{title}</text>\n",
        width - 10.0
    );
    for ratio in [1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        let y = level(ratio);
        _ = writeln!(
            svg,
            "<path d='M{LEFT} {y}H{}' stroke='#ddd'/><text x='38' y='{}' text-anchor='end'>{ratio}×</text>",
            width - 10.0,
            y + 4.0
        );
    }
    for (at, (name, ratio)) in bars.iter().enumerate() {
        let (x, top) = (LEFT + BAR_WIDTH * (at as f64 + 0.5), level(*ratio));
        _ = writeln!(
            svg,
            "<path d='M{x} {BASELINE}V{top:.1}' stroke='#2b6cb0' stroke-width='20'/>\
             <text x='{x}' y='{:.1}' text-anchor='middle' font-size='10'>{ratio:.1}</text>\
             <text transform='translate({} {}) rotate(-55)' text-anchor='end'>{name}</text>",
            top.min(BASELINE) - 3.0,
            x + 4.0,
            BASELINE + 14.0
        );
    }
    svg + "</svg>\n"
}
