//! Loop nests that live at the edges: counters of every width and sign that may wrap, all kinds of latches and strides,
//! early exits, and indices that may be out of bounds.

use std::fmt::Write;

use super::Dice;
use super::nests::{Input, Nest};

const INTEGERS: [&str; 10] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "isize", "usize"];

pub fn generate(dice: &mut Dice) -> Nest {
    if dice.chance(12) { loop_at_the_end_of_a_byte(dice) } else { random_nest(dice) }
}

/// A `while` loop whose last step may just fit its type, or just not. It ends even if it wraps, and shows each trip.
fn loop_at_the_end_of_a_byte(dice: &mut Dice) -> Nest {
    let (scalar, rises) = (dice.pick(&["u8", "i8"]), dice.chance(50));
    let (test, step) =
        if rises { (dice.pick(&["<", "<=", "!="]), "add") } else { (dice.pick(&[">", ">=", "!="]), "sub") };
    let stride = dice.pick(&["1", "2", "3", "z"]);
    let read = dice.pick(&["b[i as u8 as usize]", "b[i as usize]", "b[i.wrapping_sub(x) as u8 as usize]", "i"]);
    let body = format!(
        "let mut i = x;\nwhile i {test} y {{\n    acc = mix(acc, {read} as u64);\n    if acc & 63 == 0 {{ break; }}\n    \
         i = i.wrapping_{step}({stride});\n}}\nacc ^= i as u64;\n"
    );
    let past_end = if scalar == "u8" { 256 } else { 128 };
    let before_end = |distance: usize| if rises { past_end - 1 - distance } else { past_end + distance } as u64;
    let input = |at: usize| {
        let scalars = [before_end(3 + dice.below(5)), before_end(at % 4), 1 + dice.below(4) as u64];
        Input { len: 256, side: 0, sizes: [0; 3], scalars, is_small: at == 0 }
    };
    Nest { element: "u8", scalar, body, inputs: (0..12).map(input).collect() }
}

fn random_nest(dice: &mut Dice) -> Nest {
    let (element, scalar) = (dice.pick(&["u8", "i32", "u64"]), dice.pick(&INTEGERS));
    let (calm, depth) = (dice.pick(&[0, 50, 80, 95]), dice.pick(&[1, 1, 1, 2, 2, 2, 3]));
    let mut writer =
        Writer { dice, element, scalar, calm, text: String::new(), counters: Vec::new(), loops: Vec::new(), names: 0 };
    writer.line("let (mut end, mut local) = (m, [0u64; 4]);");
    (0..writer.dice.pick(&[1, 1, 1, 2])).for_each(|_| writer.write_loop(depth));
    writer.line("acc ^= local[0] ^ local[1].rotate_left(1) ^ local[2].rotate_left(2) ^ local[3].rotate_left(3);");
    let body = writer.text;
    Nest { element, scalar, body, inputs: (0..4).map(|_| input(dice, scalar)).collect() }
}

fn input(dice: &mut Dice, scalar: &str) -> Input {
    let size = |dice: &mut Dice| match dice.below(40) {
        0 => dice.pick(&[u64::MAX, u64::MAX - 1, 1 << 63, (1 << 63) - 1, 1 << 32, 255, 256]),
        1..5 => 10 + dice.below(30) as u64,
        _ => dice.below(10) as u64,
    };
    let top_bit = 1u64 << (scalar[1..].parse().unwrap_or(64) - 1);
    // Scalars near one edge give short loops there.
    let edge = dice.pick(&[0, 0, 0, top_bit, top_bit.wrapping_mul(2)]);
    let near = |dice: &mut Dice| match edge {
        _ if dice.chance(15) => dice.below(9) as u64,
        0 => (dice.below(16) as u64).wrapping_sub(if scalar.starts_with('i') { 3 } else { 0 }),
        _ => edge.wrapping_add(dice.below(14) as u64).wrapping_sub(9),
    };
    let stride = dice.pick(&[1, 1, 1, 2, 2, 3, 4, 5, 0, u64::MAX, u64::MAX - 1, top_bit, top_bit - 1]);
    let sizes = [size(dice), size(dice), if dice.chance(80) { 1 + dice.below(4) as u64 } else { size(dice) }];
    Input { len: 260, side: 14, sizes, scalars: [near(dice), near(dice), stride], is_small: true }
}

struct Writer<'a> {
    dice: &'a mut Dice,
    element: &'static str,
    scalar: &'static str,
    /// In how many of a hundred choices the function takes the ordinary option.
    calm: usize,
    text: String,
    /// The name and type of each counter in scope.
    counters: Vec<(String, &'static str)>,
    /// The label of each loop around, with what a `continue` must do first.
    loops: Vec<(String, String)>,
    names: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "{}{line}", "    ".repeat(self.loops.len())).unwrap();
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn is_calm(&mut self) -> bool {
        self.dice.chance(self.calm)
    }

    fn small(&mut self) -> usize {
        self.dice.pick(&[1, 1, 1, 2, 2, 3, 4, 7])
    }

    /// Mostly the innermost counter.
    fn counter(&mut self) -> (String, &'static str) {
        let innermost = self.counters.last().cloned().unwrap_or(("s".to_owned(), "usize"));
        if self.counters.is_empty() || self.dice.chance(60) { innermost } else { self.dice.pick(&self.counters) }
    }

    fn counter_as(&mut self, ty: &str) -> String {
        let (name, own) = self.counter();
        cast(&name, own, ty)
    }

    /// A value of type `ty` that is no constant and no counter.
    fn parameter(&mut self, ty: &str) -> String {
        if self.dice.chance(if ty == self.scalar { 60 } else { 10 }) {
            return cast(self.dice.pick(&["x", "y"]), self.scalar, ty);
        }
        cast(self.dice.pick(&["n", "n", "n", "m", "m", "s", "a.len()", "b.len()", "grid.len()", "end"]), "usize", ty)
    }

    /// `value` plus or minus something small, in a way that may wrap.
    fn nudged(&mut self, value: &str) -> String {
        let amount = self.small();
        match self.dice.below(7) {
            0 | 1 => format!("({value} + {amount})"),
            2 | 3 => format!("({value} - {amount})"),
            4 => format!("{value}.wrapping_add({amount})"),
            5 => format!("{value}.wrapping_sub({amount})"),
            _ => format!("{value}.saturating_sub({amount})"),
        }
    }

    /// The lower and the upper end of a range.
    fn ends(&mut self, ty: &str) -> (String, String) {
        if !self.is_calm() && self.dice.chance(25) {
            let (near, far) = (self.dice.below(2), 2 + self.dice.below(9));
            return if self.dice.chance(60) {
                (format!("({ty}::MAX - {far})"), format!("({ty}::MAX - {near})"))
            } else {
                (format!("({ty}::MIN + {near})"), format!("({ty}::MIN + {far})"))
            };
        }
        let low = if self.dice.chance(55) { format!("{}{ty}", self.dice.pick(&[0, 0, 0, 1, 2])) } else { self.end(ty) };
        (low, if self.dice.chance(12) { format!("{}{ty}", self.dice.pick(&[1, 3, 8, 16, 127])) } else { self.end(ty) })
    }

    fn end(&mut self, ty: &str) -> String {
        let base =
            if !self.counters.is_empty() && self.dice.chance(35) { self.counter_as(ty) } else { self.parameter(ty) };
        match self.dice.below(14) {
            0..3 => self.nudged(&base),
            3 => format!("{base}.min({})", self.parameter(ty)),
            4 => format!("({base} {} {})", self.dice.pick(&["/", "*"]), self.small()),
            5 => format!("({base} {} {})", self.dice.pick(&["+", "-"]), self.parameter(ty)),
            _ => base,
        }
    }

    fn write_loop(&mut self, depth: usize) {
        let (outer_counters, label) = (self.counters.len(), self.name("'l"));
        let ty = if self.dice.chance(55) { "usize" } else { self.scalar };
        let (counter, (low, high)) = (self.name("i"), self.ends(ty));
        let mut closing = Vec::new();
        if self.dice.chance(15) {
            let (second, start) = (self.name("k"), self.dice.pick(&["0usize", "1usize", "n", "m"]));
            self.line(&format!("let mut {second} = {start};"));
            closing.push(format!("{second} {};", self.dice.pick(&["+= 1", "+= 2", "+= 3", "-= 1", "+= s"])));
            self.counters.push((second, "usize"));
        }
        let (mut last_test, mut ty) = (None, ty);
        match self.dice.below(20) {
            0..8 => self.open_range(&label, &counter, ty, (&low, &high)),
            8..10 => {
                self.open_iterator(&label, &counter);
                ty = "usize";
            }
            _ => last_test = self.open_while(&label, &counter, ty, (&low, &high), &mut closing),
        }
        self.counters.push((counter.clone(), ty));
        self.loops.push((label, closing.concat()));
        let (count, inner_at) = (self.dice.pick(&[1, 1, 2, 2, 3]), self.dice.below(2));
        for at in 0..count {
            if depth > 1 && at == inner_at.min(count - 1) {
                self.write_loop(depth - 1)
            } else {
                self.write_statement(2)
            }
        }
        closing.iter().chain(&last_test).for_each(|line| self.line(line));
        self.loops.pop();
        self.counters.truncate(outer_counters);
        self.line("}");
        if self.text.contains(&format!("let mut {counter} ")) && self.dice.chance(50) {
            self.line(&format!("acc = mix(acc, {counter} as u64);"));
        }
    }

    fn open_range(&mut self, label: &str, counter: &str, ty: &str, (low, high): (&str, &str)) {
        let dots = self.dice.pick(&["..", "..", "..="]);
        let stride = if self.dice.chance(70) { self.dice.pick(&[2, 3, 4, 8, 100]).to_string() } else { "s".to_owned() };
        let adapters = match self.dice.below(10) {
            0 | 1 => ".rev()".to_owned(),
            2 | 3 => format!(".step_by({stride})"),
            4 if ty == "usize" && dots == ".." && self.dice.chance(50) => format!(".step_by({stride}).rev()"),
            4 => format!(".rev().step_by({stride})"),
            _ => String::new(),
        };
        self.line(&format!("{label}: for {counter} in ({low}{dots}{high}){adapters} {{"));
    }

    fn open_iterator(&mut self, label: &str, counter: &str) {
        let (source, read) = self.dice.pick(&[
            ("b.iter()", "*item"),
            ("b[..n].iter().rev()", "*item"),
            ("b.iter().skip(s).take(m)", "*item"),
            ("b.iter().zip(keys)", "*item.1"),
            ("b.windows(s)", "item[s - 1]"),
            ("b.chunks(3)", "item[1]"),
            ("b[..m].chunks_exact(s)", "item[0]"),
            ("grid.iter()", "item[s]"),
        ]);
        self.line(&format!("{label}: for ({counter}, item) in {source}.enumerate() {{"));
        self.line(&format!("    acc = mix(acc, {read} as u64);"));
    }

    /// Adds the step to `closing` unless it comes first. Returns the test of a loop that has it at the bottom.
    fn open_while(
        &mut self,
        label: &str,
        counter: &str,
        ty: &'static str,
        ends: (&str, &str),
        closing: &mut Vec<String>,
    ) -> Option<String> {
        let rises = self.dice.chance(65);
        let (from, to) = if rises { ends } else { (ends.1, ends.0) };
        let stride = match self.dice.below(12) {
            0..6 => "1".to_owned(),
            6..9 => self.dice.pick(&[2, 2, 3, 4, 8, 16]).to_string(),
            9 if !self.is_calm() => format!("({ty}::MAX / {})", self.dice.pick(&[1, 2, 3])),
            9 | 10 => cast("s", "usize", ty),
            _ => cast("z", self.scalar, ty),
        };
        let step = match (rises, self.dice.chance(70)) {
            (true, true) => format!("{counter} += {stride};"),
            (false, true) => format!("{counter} -= {stride};"),
            (true, false) => format!("{counter} = {counter}.wrapping_add({stride});"),
            (false, false) => format!("{counter} = {counter}.wrapping_sub({stride});"),
        };
        // A test with its mirror image and its negation.
        let tests = [["<", ">", ">="], ["<=", ">=", ">"], ["!=", "!=", "=="], [">=", "<=", "<"], [">", "<", "<="]];
        let [test, mirrored, negated] =
            tests[if rises { self.dice.pick(&[0, 0, 0, 1, 2]) } else { self.dice.pick(&[4, 4, 3, 2]) }];
        let tested = if self.dice.chance(15) { self.nudged(counter) } else { counter.to_owned() };
        let mut goes_on = match self.dice.below(6) {
            0 => format!("{to} {mirrored} {tested}"),
            1 => format!("!({tested} {negated} {to})"),
            _ => format!("{tested} {test} {to}"),
        };
        self.line(&format!("let mut {counter}: {ty} = {from};"));
        if self.dice.chance(12) {
            self.counters.push((counter.to_owned(), ty));
            goes_on = format!("{goes_on} && {}", self.condition());
            self.counters.pop();
        }
        let is_bottom_tested = self.dice.chance(20);
        self.line(&if is_bottom_tested { format!("{label}: loop {{") } else { format!("{label}: while {goes_on} {{") });
        if self.dice.chance(if rises { 8 } else { 40 }) {
            self.line(&format!("    {step}"))
        } else {
            closing.push(step)
        }
        is_bottom_tested.then(|| format!("if !({goes_on}) {{ break; }}"))
    }

    fn index(&mut self) -> String {
        let (name, ty) = self.counter();
        let (i, small, size) = (cast(&name, ty, "usize"), self.small(), self.dice.pick(&["n", "m", "s"]));
        match if self.is_calm() { self.dice.below(14) } else { self.dice.below(27) } {
            0..3 => i,
            3 => self.nudged(&i),
            4 => cast(&self.nudged(&name), ty, "usize"),
            5 => format!("{} * {i} + {}", self.small(), self.dice.below(3)),
            6 | 7 => format!("{} * {size} + {i}", self.counter_as("usize")),
            8 => format!("{i} + {}", self.counter_as("usize")),
            9 => format!("{size} - {} - {i}", self.dice.below(2)),
            10 => format!("{i} + {size}"),
            11 => format!("{i} * {size}"),
            12 => format!("{i} {} {small}", self.dice.pick(&["/", ">>", "%", "&", "<<", "|", "^"])),
            13 => format!("{} - {i}", self.counter_as("usize")),
            14 => cast(&format!("{name}.wrapping_sub({})", self.parameter(ty)), ty, "usize"),
            15 => cast(&format!("({name} * {small} + {})", self.parameter(ty)), ty, "usize"),
            16 => format!("({} as {}) as usize", self.index_in_brackets(), self.dice.pick(&["u8", "i8", "u32", "i32"])),
            17 => format!("{} % {}", self.index_in_brackets(), self.dice.pick(&["n", "s", "a.len()", "b.len()"])),
            18 => format!("{}.{}({})", self.index_in_brackets(), self.dice.pick(&["min", "max"]), self.end("usize")),
            19 => format!("keys[{}] as usize", self.index()),
            20 => format!("limit({}, {})", self.index(), self.dice.pick(&["n", "a.len()", "b.len() + 1"])),
            21 => format!("{i} * {}", self.counter_as("usize")),
            22 => format!("({i} as isize - {small}).clamp(0, {size} as isize) as usize"),
            23 => format!("{}.len() - {} - {i}", self.dice.pick(&["a", "b"]), self.dice.below(2)),
            24 => format!("if {} {{ {i} }} else {{ {} }}", self.condition(), self.index()),
            25 => format!("find(keys, {i})"),
            _ => self.end("usize"),
        }
    }

    fn index_in_brackets(&mut self) -> String {
        format!("({})", self.index())
    }

    fn place(&mut self, flat: &[&str], nested: &[&str]) -> String {
        if self.dice.chance(78) {
            return format!("{}[{}]", self.dice.pick(flat), self.index());
        }
        let index = |it: &mut Self| if it.dice.chance(60) { it.counter_as("usize") } else { it.index() };
        format!("{}[{}][{}]", self.dice.pick(nested), index(self), index(self))
    }

    fn read(&mut self) -> String {
        self.place(&["a", "b", "b", "c"], &["rows", "grid"])
    }

    fn condition(&mut self) -> String {
        let ((name, ty), test) = (self.counter(), self.dice.pick(&["<", "<", "<=", ">", ">=", "==", "!="]));
        match self.dice.below(12) {
            0..3 => format!("{name} {test} {}", self.end(ty)),
            3 => format!("{name} {test} {}", self.dice.below(5)),
            4 | 5 => format!("{} {test} {}.len()", self.index_in_brackets(), self.dice.pick(&["a", "b"])),
            6 => format!("{} {test} {}", self.nudged(&name), self.parameter(ty)),
            7 => format!("{} & 7 {} 0", self.place(&["a", "b"], &["grid"]), self.dice.pick(&["==", "!="])),
            8 => format!("{name} % {} == 0", self.small()),
            9 => format!("({} {} {})", self.condition(), self.dice.pick(&["&&", "||"]), self.condition()),
            10 => format!("n {test} m"),
            _ => "acc & 12 == 0".to_owned(),
        }
    }

    fn write_statement(&mut self, depth: usize) {
        let ((name, ty), element) = (self.counter(), self.element);
        let statement = match if self.is_calm() { self.dice.below(14) } else { self.dice.below(33) } {
            0..4 => format!("acc = mix(acc, {} as u64);", self.read()),
            4..7 => {
                format!("{} = {}.wrapping_add({name} as {element});", self.place(&["a", "c"], &["rows"]), self.read())
            }
            7 => format!("{} ^= 5;", self.place(&["a", "c"], &["rows"])),
            8 | 9 | 14 | 15 if depth > 0 => return self.write_if(depth),
            10 | 16 | 17 => format!("if {} {{ {} }}", self.condition(), self.exit()),
            11 => {
                let (start, width) = (self.index_in_brackets(), self.dice.pick(&["1", "2", "4", "s"]));
                let range = self.dice.pick(&[
                    format!("{start}..{start} + {width}"),
                    format!("{start}.."),
                    format!("..={start}"),
                    format!("{start}..n"),
                ]);
                format!(
                    "{{ let part = &b[{range}]; acc = mix(acc, part[{}] as u64 + part.len() as u64); }}",
                    self.dice.pick(&["0", "1", "s - 1", "part.len() - 1"])
                )
            }
            12 => format!("acc = mix(acc, ({name} {} {}) as u64);", self.dice.pick(&["+", "-", "*"]), self.end(ty)),
            18 => format!(
                "acc = mix(acc, ({} {} {}) as u64);",
                self.end(ty),
                self.dice.pick(&["/", "%"]),
                self.nudged(&name)
            ),
            19 => format!("acc = mix(acc, ({name} {} {}) as u64);", self.dice.pick(&["/", "%"]), self.parameter(ty)),
            20 => format!("assert!({}, \"no\");", self.condition()),
            21 => format!("if acc & 3 == 0 {{ println!(\"{{}}\", {name}); }}"),
            22 => format!("if {} {{ rows.swap(0, {}); }}", self.condition(), self.dice.pick(&["1", "2", "s"])),
            23 => format!(
                "if {} {{ end = end.{}(1); }}",
                self.condition(),
                self.dice.pick(&["saturating_sub", "wrapping_sub", "max"])
            ),
            24 => {
                let total = self.dice.pick(&["acc", "local[1]", "local[2]"]);
                format!("let by = {} as u64; bump(&mut {total}, by);", self.read())
            }
            25 => format!(
                "local[{}] ^= acc;",
                if self.dice.chance(70) { self.dice.below(4).to_string() } else { format!("{name} as usize") }
            ),
            26 => format!("{{ let (p, q) = ({}, {}); a.swap(p, q); }}", self.index(), self.index()),
            27 => format!(
                "acc ^= 'b: {{ if {} {{ break 'b 3; }} local[0] ^= acc; if {} {{ break 'b 9; }} acc >> 3 }};",
                self.condition(),
                self.condition()
            ),
            28 => format!("acc = mix(acc, match {name} {{ 0 => 7, 1..=3 => {} as u64, _ => local[1] }});", self.read()),
            // The length of a part holds only where the part is made, which it is not if that length is absurd.
            29..32 => {
                let (whole, inner) = self.dice.pick(&[("b", ""), ("grid", "[s]"), ("grid", "[n]"), ("rows", "[0]")]);
                let (len, index) = (self.dice.pick(&["n", "m", "m << 30"]), self.dice.pick(&["s", "n", "m << 27"]));
                let part = self.dice.pick(&[format!("&{whole}[..{len}]"), format!("{whole}.split_at({len}).0")]);
                let index = if self.dice.chance(50) { index.to_owned() } else { self.index() };
                let fits = format!("({len}).max(keys[{name} as usize & 7] as usize) <= {whole}.len()");
                format!("if {fits} {{ let part = {part}; acc = mix(acc, part[{index}]{inner} as u64); }}")
            }
            _ => format!("acc = acc.wrapping_add({} as u64);", self.read()),
        };
        self.line(&statement);
    }

    fn write_if(&mut self, depth: usize) {
        let condition = self.condition();
        self.line(&format!("if {condition} {{"));
        (0..1 + self.dice.below(2)).for_each(|_| self.write_statement(depth - 1));
        if self.dice.chance(30) {
            self.line("} else {");
            self.write_statement(depth - 1);
        }
        self.line("}");
    }

    fn exit(&mut self) -> String {
        let (label, before_next_trip) = self.dice.pick(&self.loops);
        match self.dice.below(5) {
            0 => "return acc ^ 1;".to_owned(),
            1 | 2 => format!("break {label};"),
            _ => format!("{before_next_trip} continue {label};"),
        }
    }
}

fn cast(value: &str, from: &str, to: &str) -> String {
    if from == to { value.to_owned() } else { format!("({value} as {to})") }
}
