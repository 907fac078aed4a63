//! Loop nests of the kind that numerical code has, which mostly stay in bounds: products, reductions, stencils with
//! borders, and updates in place with dependences in every direction.

use std::fmt::Write;

use super::Dice;
use super::nests::{Input, Nest};

/// What the innermost loop does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Sums products of inputs, in a variable or in memory.
    Reduction,
    /// Computes one buffer from the neighbours in another.
    Stencil,
    /// Reads the buffer that it writes.
    InPlace,
    /// Any of these, with any subscripts.
    Mixed,
}

/// A counter that stays `margin` away from both ends of `0..extent`.
#[derive(Clone)]
struct Counter {
    name: &'static str,
    extent: &'static str,
    margin: usize,
}

/// What goes before and after a nest, so that its buffers are parts of one, change places, or are its function's own.
const VIEWS: &[(&str, &str)] = &[
    ("let (a, c) = a.split_at_mut(a.len() / 2);", ""),
    ("let (b, a) = a.split_at_mut(a.len() / 2);\nlet b = &*b;", ""),
    ("let (a, b) = (&mut a[s..], &b[1..]);", ""),
    ("let (a, c) = if n > m { (a, c) } else { (c, a) };", ""),
    ("let (grid, rows) = rows.split_at_mut(rows.len() / 2);\nlet grid = &*grid;", ""),
    ("let (top, rows) = rows.split_at_mut(1);\nlet (c, b) = (&mut top[0], &grid[1]);", ""),
    ("let (mut a, mut c) = (&mut *a, &mut *c);\nfor _ in 0..3 {", "std::mem::swap(&mut a, &mut c);\n}"),
    (
        "let (mut a, mut b) = (a.to_vec(), b.to_vec());\nfor _ in 0..3 {",
        "std::mem::swap(&mut a, &mut b);\n}\nacc ^= hash_E(&a) ^ hash_E(&b) >> 1;",
    ),
    ("for t in 0..3 {", "if rows.len() > 3 { rows.swap(t, t + 1); }\n}"),
    (
        "let mut a = a.to_vec();\nfor t in 0..2 {",
        "if rows.len() > 2 { std::mem::swap(&mut a, &mut rows[t]); }\n}\nacc ^= hash_E(&a);",
    ),
];

pub fn generate(dice: &mut Dice) -> Nest {
    let mut nest = if dice.chance(50) { super::idioms::generate(dice) } else { random_nest(dice) };
    if dice.chance(30) {
        let (before, after) = dice.pick(VIEWS);
        nest.body = format!("{before}\n{}{}\n", nest.body, after.replace('E', nest.element));
    }
    nest
}

fn random_nest(dice: &mut Dice) -> Nest {
    let element = dice.pick(&["f32", "f64", "f64", "i32", "u8", "i16", "u64"]);
    let style =
        dice.pick(&[Style::Reduction, Style::Reduction, Style::Stencil, Style::InPlace, Style::InPlace, Style::Mixed]);
    let depth = dice.pick(if style == Style::Reduction { &[2, 2, 3, 3, 3, 4] } else { &[1, 2, 2, 2, 3, 3] });
    let (is_square, is_nested, wraps) = (dice.chance(50), dice.chance(30), dice.chance(75));
    let text = String::new();
    let mut writer = Writer {
        dice,
        element,
        style,
        is_square,
        is_nested,
        wraps,
        text,
        counters: Vec::new(),
        sums: Vec::new(),
        indent: 0,
    };
    let repeats = style != Style::Reduction && writer.dice.chance(30);
    if repeats {
        writer.open("for _ in 0..s.min(4) {");
    }
    (0..writer.dice.pick(&[1, 1, 1, 2])).for_each(|_| writer.write_loop(depth));
    if repeats {
        writer.close("}");
    }
    let body = writer.text;
    Nest { element, scalar: "i32", body, inputs: inputs(dice, depth) }
}

/// Sizes for a nest of this depth: one that is small, and some around the widths of vectors and tiles.
pub fn inputs(dice: &mut Dice, depth: usize) -> Vec<Input> {
    (0..5).map(|at| input(dice, depth, at == 0)).collect()
}

fn input(dice: &mut Dice, depth: usize, is_small: bool) -> Input {
    let most = if is_small { [40, 10, 6, 6][depth - 1] } else { [300, 80, 36, 18][depth - 1] };
    let size = |dice: &mut Dice| match dice.below(4) {
        0 => dice.pick(&[4, 8, 16, 32, 64]).min(most) + dice.below(3) - 1,
        1 => most - dice.below(4),
        _ => dice.below(most + 1),
    } as u64;
    let sizes = [size(dice), size(dice), if dice.chance(50) { 1 + dice.below(8) as u64 } else { size(dice) }];
    // A few long rows take several cache blocks.
    let is_wide = !is_small && depth == 3 && dice.chance(25);
    let sizes = if is_wide { [sizes[0] % 14, 60 + dice.below(80) as u64, sizes[2] % 14] } else { sizes };
    let side = 2 * sizes.iter().max().unwrap().max(&8) + 2;
    let len = if depth == 1 { 8 * side } else { side * side };
    Input { len, side: if depth == 1 { side.min(40) } else { side }, sizes, scalars: [3, 0, 1], is_small }
}

struct Writer<'a> {
    dice: &'a mut Dice,
    element: &'static str,
    style: Style,
    /// Whether all loops have the same extent.
    is_square: bool,
    /// Whether matrices are vectors of rows.
    is_nested: bool,
    /// Whether integers wrap even with overflow checks.
    wraps: bool,
    text: String,
    counters: Vec<Counter>,
    /// The variables in scope that loops add to.
    sums: Vec<String>,
    indent: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "{}{line}", "    ".repeat(self.indent)).unwrap();
    }

    fn open(&mut self, line: &str) {
        self.line(line);
        self.indent += 1;
    }

    fn close(&mut self, line: &str) {
        self.indent -= 1;
        self.line(line);
    }

    fn is_float(&self) -> bool {
        self.element.starts_with('f')
    }

    fn write_loop(&mut self, depth: usize) {
        let name = ["i", "j", "k", "l"][self.counters.len()];
        let extent = match self.dice.below(10) {
            0 if !self.counters.is_empty() => self.dice.pick(&["3usize", "4usize", "8usize", "s"]),
            _ if self.is_square => "n",
            _ => self.dice.pick(&["n", "m", "s"]),
        };
        let margin = if self.style == Style::Reduction {
            self.dice.pick(&[0, 0, 0, 0, 1])
        } else {
            self.dice.pick(&[0, 1, 1, 1, 2])
        };
        let (mut low, mut high) = (format!("{margin}usize"), format!("{extent}.saturating_sub({margin})"));
        if margin == 0 || self.dice.chance(60) {
            high = if margin == 0 { extent.to_owned() } else { format!("{extent} - {margin}") };
        }
        if let Some(outer) =
            self.counters.iter().rfind(|it| it.extent == extent && it.margin >= margin).map(|it| it.name)
        {
            match self.dice.below(16) {
                0 => low = outer.to_owned(),
                1 => low = format!("{outer} + 1"),
                2 => high = outer.to_owned(),
                3 => high = format!("{outer} + 1"),
                _ => {}
            }
        }
        let is_while = self.dice.chance(12);
        if is_while {
            self.line(&format!("let mut {name}: usize = {low};"));
            self.open(&format!("while {name} < {high} {{"));
        } else {
            let order = if self.dice.chance(85) { "" } else { self.dice.pick(&[".rev()", ".rev()", ".step_by(2)"]) };
            self.open(&format!("for {name} in ({low}..{high}){order} {{"));
        }
        self.counters.push(Counter { name, extent, margin });
        if depth == 1 {
            self.write_innermost()
        } else {
            self.write_around(depth - 1)
        }
        self.counters.pop();
        if is_while {
            self.line(&format!("{name} += 1;"));
        }
        self.close("}");
    }

    /// The inner loops, with what comes before and after them.
    fn write_around(&mut self, depth: usize) {
        let has_sum = self.dice.chance(if self.style == Style::Reduction && depth <= 2 { 60 / depth } else { 8 });
        if has_sum {
            let (sum, start) = (
                format!("sum{}", self.counters.len()),
                if self.dice.chance(70) { self.number() } else { self.read(true) },
            );
            self.line(&format!("let mut {sum}: {} = {start};", self.element));
            self.sums.push(sum);
        }
        if self.dice.chance(15) {
            self.write_assignment();
        }
        (0..if self.dice.chance(15) { 2 } else { 1 }).for_each(|_| self.write_loop(depth));
        if let Some(sum) = self.sums.pop_if(|_| has_sum) {
            let (target, is_added) = (self.target(), self.dice.chance(30));
            let value = if is_added { self.arithmetic('+', &target, &sum) } else { sum };
            self.line(&format!("{target} = {value};"));
        } else if self.dice.chance(12) {
            self.write_assignment();
        }
    }

    fn write_innermost(&mut self) {
        for _ in 0..self.dice.pick(&[1, 1, 1, 1, 2, 3]) {
            match self.dice.below(40) {
                0..5 => {
                    let condition = self.border_test();
                    self.open(&format!("if {condition} {{"));
                    self.write_update();
                    if self.dice.chance(40) {
                        self.close("} else {");
                        self.indent += 1;
                        self.write_update();
                    }
                    self.close("}");
                }
                5 => {
                    let condition = if self.dice.chance(50) {
                        self.border_test()
                    } else {
                        format!("{} > {}", self.read(true), self.number())
                    };
                    let exit = self.dice.pick(&["break", "break", "return acc"]);
                    self.line(&format!("if {condition} {{ {exit}; }}"));
                }
                6 | 7 => {
                    let (target, value) = (self.target(), self.value(1));
                    self.line(&format!("{{ let new = {value}; if new < {target} {{ {target} = new; }} }}"));
                }
                8 => {
                    let value = self.value(1);
                    self.line(&format!("acc = acc.wrapping_add(bits_{}({value}));", self.element));
                }
                _ => self.write_update(),
            }
        }
    }

    fn write_update(&mut self) {
        if self.style != Style::Reduction && (self.sums.is_empty() || self.dice.chance(50)) {
            return self.write_assignment();
        }
        let total = match self.sums.last() {
            Some(sum) if self.dice.chance(90) => sum.clone(),
            _ => self.target(),
        };
        let (lhs, rhs) = (self.read(false), self.value(0));
        let (term, operator) = (self.arithmetic('*', &lhs, &rhs), self.dice.pick(&['+', '+', '+', '+', '-', '<']));
        let value = self.arithmetic(operator, &total, &term);
        self.line(&format!("{total} = {value};"));
    }

    fn write_assignment(&mut self) {
        let (target, depth) = (self.target(), 1 + self.dice.below(2));
        let value = self.value(depth);
        self.line(&format!("{target} = {value};"));
    }

    fn border_test(&mut self) -> String {
        let (Counter { name, extent, .. }, other) =
            (self.dice.pick(&self.counters), self.dice.pick(&self.counters).name);
        match self.dice.below(9) {
            0 => format!("{name} > {}", self.dice.below(3)),
            1 => format!("{name} + {} < {extent}", 1 + self.dice.below(2)),
            2 => format!("{name} == 0 || {name} == {extent} - 1"),
            3 => format!("{name} {} {other}", self.dice.pick(&["<", "<=", "==", "!=", ">"])),
            4 => format!("{name} + {other} >= s && {name} + {other} - s < {extent}"),
            5 => format!("{name} >= {}", self.dice.pick(&["m", "s", "n / 2"])),
            6 => format!("{name} as isize - 1 >= 0 && ({name} as i32 + 1) < {extent} as i32"),
            7 => format!("{name} % 2 == 0"),
            _ => format!("{} && {}", self.border_test(), self.border_test()),
        }
    }

    /// A counter, or a neighbour of it that is within its extent.
    fn subscript(&mut self, counter: &Counter, percent_moved: usize) -> String {
        let Counter { name, extent, margin } = *counter;
        if !self.dice.chance(percent_moved) {
            return name.to_owned();
        }
        let (step, other) = (1 + self.dice.below(margin.max(1)), self.dice.pick(&self.counters).name);
        match if margin > 0 && self.dice.chance(85) { 0 } else { 1 + self.dice.below(11) } {
            0 => format!("({name} {} {step})", self.dice.pick(&["+", "-"])),
            1 => format!("({name} + {step}).min({extent} - 1)"),
            2 => format!("{name}.saturating_sub({step})"),
            3 => format!("(({name} + {step}) % {extent})"),
            4 => format!("(({name} + {extent} - 1) % {extent})"),
            5 => format!("(({name} as isize + {other} as isize - 1).clamp(0, {extent} as isize - 1) as usize)"),
            6 => format!("(if {name} == 0 {{ {extent} - 1 }} else {{ {name} - 1 }})"),
            7 => format!("({extent} - 1 - {name})"),
            8 => format!("({name} + {other})"),
            9 => format!("({name} + 1)"),
            10 => {
                self.dice.pick(&[format!("({name} / 2)"), format!("(2 * {name})"), format!("(keys[{name}] as usize)")])
            }
            _ => self.dice.pick(&["0", "1"]).to_owned(),
        }
    }

    /// An element of `flat`, or of `nested` if the function works on rows. Subscripts mostly follow the order of the loops.
    fn element_of(&mut self, flat: &str, nested: &str, percent_moved: usize, percent_in_order: usize) -> String {
        let count = self.counters.len();
        let (mut row, mut column) = (count.saturating_sub(2), count - 1);
        if !self.dice.chance(percent_in_order) {
            row = self.dice.below(count);
            column = (row + 1 + self.dice.below(count.max(2) - 1)) % count;
        }
        let (row, column) = (self.counters[row].clone(), self.counters[column].clone());
        let (first, second) = (self.subscript(&row, percent_moved), self.subscript(&column, percent_moved));
        match self.dice.below(20) {
            0 if count == 1 && self.is_nested => format!("{nested}[{first}][{second}]"),
            _ if count == 1 => {
                format!("{flat}[{second}{}]", self.dice.pick(&["", "", "", "", "", "", " * 3 + 1", " + s"]))
            }
            0..3 if percent_in_order < 80 => format!("{flat}[{second}]"),
            _ if self.is_nested => format!("{nested}[{first}][{second}]"),
            3 if self.style == Style::Mixed => {
                format!("{flat}[{first} * {} + {second}]", self.dice.pick(&["m", "s", "2"]))
            }
            _ => format!("{flat}[{first} * {} + {second}]", column.extent),
        }
    }

    fn target(&mut self) -> String {
        let flat = if self.dice.chance(85) { "a" } else { "c" };
        match self.style {
            Style::Reduction if self.sums.is_empty() && self.counters.len() > 2 => self.element_of(flat, "rows", 2, 10),
            Style::Reduction => self.element_of(flat, "rows", 2, 50),
            Style::Stencil | Style::InPlace => self.element_of(flat, "rows", 5, 90),
            Style::Mixed => self.element_of(flat, "rows", 30, 50),
        }
    }

    fn read(&mut self, may_be_output: bool) -> String {
        let (of_outputs, moved, in_order) = match self.style {
            Style::Reduction => (if may_be_output { 50 } else { 8 }, 8, 10),
            Style::Stencil => (3, 55, 90),
            Style::InPlace => (80, 50, if self.counters.len() > 2 { 60 } else { 92 }),
            Style::Mixed => (50, 35, 40),
        };
        let (flat, nested) =
            if self.dice.chance(of_outputs) { ("a", "rows") } else { (self.dice.pick(&["b", "b", "c"]), "grid") };
        self.element_of(flat, nested, moved, in_order)
    }

    fn number(&mut self) -> String {
        let number = if self.is_float() {
            self.dice.pick(&["0.0", "0.3", "0.5", "1.1"])
        } else {
            self.dice.pick(&["0", "1", "3", "100"])
        };
        format!("{number}{}", self.element)
    }

    fn value(&mut self, depth: usize) -> String {
        let (element, counter) = (self.element, self.dice.pick(&self.counters).name);
        if depth == 0 {
            return match self.dice.below(24) {
                0 => format!("({counter} as {element})"),
                1 => format!("(x as {element})"),
                2 if self.is_float() => format!("(({counter} * 2 + 1) as {element} / 7.0).sqrt()"),
                3 if !self.sums.is_empty() => self.dice.pick(&self.sums),
                _ => self.read(false),
            };
        }
        let (lhs, rhs) = (self.value(depth - 1), self.value(depth - 1));
        match self.dice.below(10) {
            0..3 if self.is_float() => format!("(({lhs} + {rhs}) * 0.45)"),
            0 => {
                format!("((({lhs} as i32).wrapping_mul(3).wrapping_add({rhs} as i32) >> 2).clamp(0, 255) as {element})")
            }
            1 => format!("((({lhs} as u32).wrapping_add({rhs} as u32) / {}) as {element})", self.dice.pick(&[2, 3, 9])),
            3 => format!("(if {lhs} > {rhs} {{ {} }} else {{ {rhs} }})", self.value(0)),
            _ => {
                let operator = self.dice.pick(&['+', '+', '+', '-', '-', '*', '<', '>']);
                self.arithmetic(operator, &lhs, &rhs)
            }
        }
    }

    /// `<` and `>` stand for the minimum and the maximum.
    fn arithmetic(&self, operator: char, lhs: &str, rhs: &str) -> String {
        let method = match operator {
            // The sign of the least of two float zeros is not defined.
            '<' | '>' if self.is_float() => {
                return format!("({{ let (p, q) = ({lhs}, {rhs}); if p {operator} q {{ p }} else {{ q }} }})");
            }
            '<' => "min",
            '>' => "max",
            _ if self.is_float() || !self.wraps => return format!("({lhs} {operator} {rhs})"),
            '+' => "wrapping_add",
            '-' => "wrapping_sub",
            _ => "wrapping_mul",
        };
        format!("{lhs}.{method}({rhs})")
    }
}
