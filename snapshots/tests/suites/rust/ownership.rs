//! Random functions that move, borrow and change vectors, arrays and tuples in the middle of any control flow.
//!
//! Nothing keeps them from breaking Rust's rules, and about a quarter do. Lathe must reject the same ones as rustc, and
//! the others must print the same.

use std::collections::BTreeSet;

use fastrand::Rng;
use lathe_snapshots::{Harness, Outcome};

use super::{Complaint, lathe_complaints, rustc_complaints, save, seeds};

const FUNCTIONS: usize = 60;

const HELPERS: &str = "use std::mem::swap; \
    fn add(a: i32, b: i32) -> i32 { a.wrapping_mul(3).wrapping_add(b) } \
    fn bump(x: &mut i32) -> i32 { *x = add(*x, 1); *x } \
    fn sum(s: &[i32]) -> i32 { s.iter().copied().fold(0, add) } \
    #[inline(never)] fn eat(v: Vec<i32>) -> i32 { sum(&v) } \
    fn mix(mut a: [i32; 2], s: &mut [i32]) -> i32 { s[0] = add(s[0], a[1]); a[0] ^= s[1]; sum(&a) } \
    fn grow(v: &mut Vec<i32>) -> i32 { *v = vec![sum(v); v.len() % 3 + 2]; v[1] } \
    fn turn(a: [i32; 2]) -> [i32; 2] { let mut b = a; b[0] = a[1]; b[1] = a[0]; b } \
    #[inline(never)] fn pass(t: (i32, [i32; 2], Vec<i32>)) -> (i32, [i32; 2], Vec<i32>) { (t.1[0], turn(t.1), t.2) }";

/// A type by its letter: its name, and the ways to write a value of it, of which the first needs no other value. In
/// those, `$X` is a value of type `X`, `@X` a place, and `#` the body of a closure that takes `q`.
const TYPES: &[(char, &str, &[&str])] = &[
    (
        'I',
        "i32",
        &[
            "n",
            "5i32",
            "add($I, $I)",
            "($I ^ $I)",
            "bump($M)",
            "*$R",
            "eat($V)",
            "mix($A, $S)",
            "grow($U)",
            "$T.0",
            "$S.iter().copied().map(#).fold(0, add)",
            "$V.into_iter().map(move #).fold(0, add)",
            "$G.into_iter().skip(1).map(eat).fold(0, add)",
        ],
    ),
    ('B', "bool", &["(n > 1)", "($I % 3 == 0)", "($I < $I)", "($B && $B)", "($B || $B)", "($A < $A)"]),
    ('A', "[i32; 2]", &["[1i32, 2]", "[$I, $I]", "[$I; 2]", "turn($A)"]),
    ('V', "Vec<i32>", &["vec![4i32, 5]", "vec![$I, $I]", "$S.to_vec()", "pass($T).2", "$P.0"]),
    ('T', "(i32, [i32; 2], Vec<i32>)", &["(1i32, [0i32; 2], vec![6i32; 3])", "($I, $A, $V)", "pass($T)"]),
    ('P', "(Vec<i32>, i32)", &["(vec![8i32, 9], 1i32)", "($V, $I)"]),
    ('G', "Vec<Vec<i32>>", &["vec![vec![7i32; 2]; 2]", "vec![$V; 2]", "vec![$V, $V]"]),
    ('W', "[Vec<i32>; 2]", &["[vec![1i32, 2], vec![3, 4]]", "[$V, $V]"]),
    ('R', "&i32", &["(&@I)"]),
    ('M', "&mut i32", &["(&mut @I)"]),
    ('S', "&mut [i32]", &["(&mut @V[..])", "(&mut @A[..])"]),
    ('U', "&mut Vec<i32>", &["(&mut @V)"]),
];

/// How a place of the first type is reached from one of the second.
const PROJECTIONS: &[(char, char, &str)] = &[
    ('I', 'A', "_[?]"),
    ('I', 'V', "_[?]"),
    ('I', 'S', "_[?]"),
    ('I', 'T', "_.0"),
    ('I', 'P', "_.1"),
    ('I', 'M', "(*_)"),
    ('A', 'T', "_.1"),
    ('V', 'T', "_.2"),
    ('V', 'P', "_.0"),
    ('V', 'G', "_[?]"),
    ('V', 'W', "_[?]"),
    ('V', 'U', "(*_)"),
];

const OWNED: &str = "IIIAVVTPGW";

struct Writer<'a> {
    rng: &'a mut Rng,
    variables: Vec<(String, char)>,
    /// What can be left from here: `break 'label` or `return`, with the type of its value.
    exits: Vec<(String, Option<char>)>,
    names: usize,
}

fn describe(ty: char) -> (&'static str, &'static [&'static str]) {
    TYPES.iter().find(|entry| entry.0 == ty).map(|entry| (entry.1, entry.2)).unwrap()
}

impl Writer<'_> {
    fn letter(&mut self, among: &str) -> char {
        among.as_bytes()[self.rng.usize(..among.len())].into()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("x{}", self.names)
    }

    fn declare(&mut self, ty: char) -> String {
        let name = self.name();
        self.variables.push((name.clone(), ty));
        name
    }

    fn place(&mut self, ty: char, depth: usize) -> Option<String> {
        let ways: Vec<_> = PROJECTIONS.iter().filter(|way| way.0 == ty).collect();
        if let Some(&&(_, whole, form)) = self.rng.choice(&ways).filter(|_| self.rng.bool())
            && let Some(base) = self.place(whole, depth)
        {
            let index = if depth > 0 && self.rng.bool() {
                self.fill("$I as usize % 2", depth - 1)
            } else {
                self.rng.u8(..2).to_string()
            };
            return Some(form.replacen('_', &base, 1).replace('?', &index));
        }
        let recent: Vec<_> = self.variables.iter().rev().filter(|variable| variable.1 == ty).take(3).collect();
        self.rng.choice(recent).map(|variable| variable.0.clone())
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        let (mut text, mut characters) = (String::new(), template.chars());
        while let Some(character) = characters.next() {
            text += &match character {
                '$' => self.value(characters.next().unwrap(), depth),
                '@' => characters.next().map(|ty| self.place(ty, depth).unwrap_or_else(|| self.value(ty, 0))).unwrap(),
                '#' => {
                    let outside = std::mem::replace(&mut self.exits, vec![("return".to_owned(), Some('I'))]);
                    self.variables.push(("q".to_owned(), 'I'));
                    let body = self.value('I', depth);
                    self.variables.pop();
                    self.exits = outside;
                    format!("|mut q: i32| -> i32 {{ {body} }}")
                }
                other => other.to_string(),
            };
        }
        text
    }

    fn value(&mut self, ty: char, depth: usize) -> String {
        let (forms, inner) = (describe(ty).1, depth.saturating_sub(1));
        match self.rng.u8(if depth == 0 { 5..15 } else { 0..24 }) {
            0 | 1 => self.fill(&format!("(if $B {{ ${ty} }} else {{ ${ty} }})"), inner),
            2 => self.fill(
                &format!("(match ($I & 3, $B) {{ (0, true) => ${ty}, (k, _) if k > $I % 4 => ${ty}, _ => ${ty} }})"),
                inner,
            ),
            3 => format!("({})", self.block(&format!("${ty}"), inner, 3)),
            4 => {
                let label = self.name();
                self.exits.push((format!("break '{label}"), Some(ty)));
                let block = self.block(&format!("${ty}"), inner, 3);
                self.exits.pop();
                format!("('{label}: {block})")
            }
            5..14 if let Some(place) = self.place(ty, depth) => {
                let moves = !"VTPGW".contains(ty) || self.rng.u8(..8) == 0 && !place.contains(['[', '*']);
                if moves { place } else { place + ".clone()" }
            }
            _ => {
                let form = forms[if depth == 0 { 0 } else { self.rng.usize(..forms.len()) }];
                self.fill(form, inner)
            }
        }
    }

    fn exit(&mut self, depth: usize) -> String {
        let (keyword, ty) = self.exits[self.rng.usize(..self.exits.len())].clone();
        format!("{keyword} {};", ty.map_or(String::new(), |ty| self.value(ty, depth.saturating_sub(1))))
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (label, outside) = (self.name(), self.variables.len());
        let heads = [("0..3i32", 'I'), ("$S.iter_mut()", 'M'), ("($G)", 'V'), ("($W)", 'V'), ("(&mut @G)", 'U')];
        let head = match heads.get(self.rng.usize(..=heads.len())) {
            Some(&(source, item)) => {
                let source = self.fill(source, depth);
                format!("'{label}: for mut {} in {source}", self.declare(item))
            }
            None => {
                self.fill(&format!("let mut {label} = 0; '{label}: while {{ {label} += 1; {label} < 4 }} && $B"), depth)
            }
        };
        self.exits.extend(["break", "continue"].map(|keyword| (format!("{keyword} '{label}"), None)));
        let body = self.block("", depth, 3);
        self.exits.truncate(self.exits.len() - 2);
        self.variables.truncate(outside);
        head + &body
    }

    fn statement(&mut self, depth: usize) -> String {
        let ty = self.letter(OWNED);
        match (self.rng.u8(..24), self.place(ty, depth), self.place(ty, depth)) {
            (kind @ 0..7, ..) => {
                let ty = if kind == 0 { self.letter("RMSU") } else { ty };
                let value = self.value(ty, depth);
                format!("let mut {}: {} = {value};", self.declare(ty), describe(ty).0)
            }
            (7, ..) => {
                let value = self.value('T', depth);
                format!("let (mut {}, _, mut {}) = {value};", self.declare('I'), self.declare('V'))
            }
            (8, ..) => {
                let branches = self.fill(&format!("if $B {{ ? = ${ty}; }} else {{ ? = ${ty}; }}"), depth);
                format!("let mut ?; {branches}").replace('?', &self.declare(ty))
            }
            (9..13, Some(place), _) => format!("{place} = {};", self.value(ty, depth)),
            (13, Some(a), Some(b)) if a != b => format!("swap(&mut {a}, &mut {b});"),
            (14, Some(a), Some(b)) if a != b && !(a.clone() + &b).contains(['[', '*']) => {
                format!("({a}, {b}) = ({b}, {a});")
            }
            (15, Some(place), _) if !place.contains(['[', '*']) => {
                format!("if {} {{ drop({place}); {} }}", self.value('B', depth), self.exit(depth))
            }
            (16 | 17, ..) if depth > 0 => {
                format!(
                    "if {} {} else {}",
                    self.value('B', depth),
                    self.block("", depth - 1, 3),
                    self.block("", depth - 1, 1)
                )
            }
            (18..21, ..) if depth > 0 => self.repetition(depth - 1),
            (21, ..) => format!("if {} {{ {} }}", self.value('B', depth), self.exit(depth)),
            _ => format!("print!(\"{{:?}} \", {});", self.value(ty, depth)),
        }
    }

    /// At its end, a block prints some of its variables.
    fn block(&mut self, tail: &str, depth: usize, most: usize) -> String {
        let outside = self.variables.len();
        let mut text: String = (0..self.rng.usize(most / 2..=most)).map(|_| self.statement(depth) + " ").collect();
        for (name, _) in self.variables[outside..].iter().filter(|_| self.rng.bool()) {
            text += &format!("print!(\"{{{name}:?}} \"); ");
        }
        text += &self.fill(tail, depth);
        self.variables.truncate(outside);
        format!("{{ {text} }}")
    }
}

fn function(rng: &mut Rng, index: usize) -> String {
    let mut writer = Writer { rng, variables: vec![("n".to_owned(), 'I')], exits: Vec::new(), names: 0 };
    let result = writer.letter(OWNED);
    writer.exits.push(("return".to_owned(), Some(result)));
    let body = writer.block(&format!("${result}"), 2, 7);
    format!("#[inline(never)] fn f{index}(mut n: i32) -> {} {body}", describe(result).0)
}

#[test]
fn random_functions_are_judged_and_run_as_by_rustc() {
    for mut rng in seeds() {
        let (folder, functions) =
            (tempfile::tempdir().unwrap(), Vec::from_iter((0..FUNCTIONS).map(|index| function(&mut rng, index))));
        let program = |left_out: &BTreeSet<usize>| {
            let kept = (0..FUNCTIONS).filter(|index| !left_out.contains(index));
            let lines: String = kept.clone().map(|index| format!("{}\n", functions[index])).collect();
            let calls: String = kept.map(|index| format!("println!(\"f{index} {{:?}}\", f{index}(n));")).collect();
            save(&folder, "input.rs", format!("{lines}{HELPERS}\nfn main() {{ for n in 0..4 {{ {calls} }} }}"))
        };
        let indices = |all: &[Complaint]| all.iter().map(|it| it.line - 1).collect::<BTreeSet<_>>();
        let file = program(&BTreeSet::new());
        let complaints = [rustc_complaints(&file), lathe_complaints(&file)];
        let [rejected, found] = complaints.each_ref().map(|all| indices(all));
        if let Some(&index) = rejected.symmetric_difference(&found).next() {
            let complaint = complaints.iter().flatten().find(|it| it.line == index + 1);
            panic!("only one compiler rejects {}\n{}", functions[index], complaint.unwrap().text);
        }
        assert!((1..FUNCTIONS * 2 / 3).contains(&rejected.len()), "{:?}", complaints[0]);

        let file = program(&rejected);
        let expected = Outcome::under_rustc(&file, &["-Cno-prepopulate-passes"]);
        Harness::default().run("-O0", &file).agrees_with(&expected).unwrap();
    }
}
