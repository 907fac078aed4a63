//! Random CFGs behave the same after rotation, and a second rotation changes nothing.
//!
//! The graphs may be irreducible, endless or partly unreachable. Every cycle calls `@note`, which hashes its argument
//! and panics with the hash after some calls. So does a function that returns, and the panics are compared.

use std::fmt::Write;
use std::ops::Range;

use lathe_snapshots::Harness;

use super::runner::{Case, PATIENT, Runner, differences};
use super::{Dice, Report, check_all};

const PRELUDE: &str = r#"
func.func private @note(%value: i32) -> i32 attributes {no_inline} {
  %state = mem.global "state" 8 align 4
  %first = arith.constant 0 : i32
  %second = arith.constant 1 : i32
  %factor = arith.constant 16777619 : i32
  %limit = arith.constant 120 : i32
  %shift = arith.constant 29 : i32
  %old = mem.load %state[%first : i32] : i32
  %calls = mem.load %state[%second : i32] : i32
  %mixed = arith.xori %old, %value : i32
  %scaled = arith.muli %mixed, %factor : i32
  %hash = arith.addi %scaled, %factor : i32
  %more = arith.addi %calls, %second : i32
  mem.store %hash, %state[%first : i32] : i32
  mem.store %more, %state[%second : i32] : i32
  %goes_on = arith.cmpi ult, %more, %limit : i32
  check.assert %goes_on, "stopped with {}"(%hash : i32) as assert at "note:1:1"
  %squared = arith.muli %hash, %hash : i32
  %small = arith.shrui %squared, %shift : i32
  return %small : i32
}

func.func private @stop(%value: i32) attributes {no_inline} {
  %state = mem.global "state" 8 align 4
  %first = arith.constant 0 : i32
  %hash = mem.load %state[%first : i32] : i32
  %false = arith.constant false
  check.assert %false, "ended with {} and {}"(%value, %hash : i32, i32) as assert at "stop:1:1"
  return
}
"#;

#[test]
fn random_cfgs_survive_rotation() {
    let runner = Runner::for_chosen_target();
    let expected = [
        "rotate: the exit test was moved to the bottom",
        "rotate: the exit test and the checks before it were moved to the bottom",
        "rotate: the step was moved in front of the test before it",
    ];
    check_all("random CFGs", 200, &expected, |seeds| check(&runner, seeds));
}

fn check(runner: &Runner, seeds: Range<u64>) -> Report {
    let mut report = Report::default();
    if let Err(error) = compare(runner, seeds.clone(), &mut report) {
        if seeds.end - seeds.start > 1 {
            return seeds.map(|seed| check(runner, seed..seed + 1)).fold(Report::default(), Report::merge);
        }
        report.fault(&format!("cfg{}.mlir", seeds.start), &program(seeds), &error);
    }
    report
}

fn compare(runner: &Runner, seeds: Range<u64>, report: &mut Report) -> Result<(), String> {
    let rotate = |file, flags: &str| {
        let run = Harness::default().command(&format!("opt --passes rotate-loops {flags}"), file);
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if run.code == 0 { Ok(text(run.stdout)) } else { Err(text(run.stderr)) }
    };
    let source = runner.save(&format!("cfg{}.mlir", seeds.start), &program(seeds.clone()));
    let text = rotate(&source, "--remarks")?;
    let (remarks, module) = text.split_at(text.find("module {").unwrap());
    let rotated = runner.save(&format!("rotated{}.mlir", seeds.start), module);
    if rotate(&rotated, "")? != module {
        return Err("a second rotation changes it".to_owned());
    }
    for (_, remark) in remarks.lines().filter_map(|line| line.split_once(": ")) {
        report.count(remark.replace(|it: char| it.is_ascii_digit(), "#"), 1);
    }

    let cases: Vec<_> = seeds.flat_map(cases).collect();
    let expected = runner.under_lathe(&source, "-O0", &cases)?;
    assert!(expected.iter().all(|outcome| outcome.panic.is_some()), "every case ends in a panic");
    report.count("runs", cases.len());
    for (file, options) in [(&rotated, "-O0"), (&source, "-O2")] {
        for (case, difference) in differences(&cases, &expected, &runner.under_lathe(file, options, &cases)?) {
            let (seed, what) = (case.numbers[0], format!("{options} on {:?}: {difference}", case.numbers));
            report.fault(&format!("cfg{seed}.mlir"), &program(seed..seed + 1), &what);
        }
    }
    Ok(())
}

fn cases(seed: u64) -> Vec<Case> {
    let mut dice = Dice::new(!seed);
    let mut number = || if dice.chance(85) { dice.below(12) as u64 } else { dice.pick(&EDGES) as u64 };
    (0..4).map(|_| Case { milliseconds: PATIENT, numbers: vec![seed, number(), number(), number()] }).collect()
}

const EDGES: [i32; 6] = [-1, -2, i32::MAX, i32::MAX - 1, i32::MIN, i32::MIN + 1];

fn program(seeds: Range<u64>) -> String {
    let mut text = PRELUDE.to_owned();
    seeds.clone().for_each(|seed| text.push_str(&Function::generate(seed)));
    text.push_str("\nfunc.func @run_case(%numbers: !llvm.ptr) {\n");
    for (at, name) in ["seed", "p0", "p1", "p2"].into_iter().enumerate() {
        writeln!(
            text,
            "  %at{at} = arith.constant {} : i32\n  %{name} = mem.load %numbers[%at{at} : i32] : i32",
            2 * at
        )
        .unwrap();
    }
    for seed in seeds {
        writeln!(text, "  %k{seed} = arith.constant {seed} : i32\n  %is{seed} = arith.cmpi eq, %seed, %k{seed} : i32")
            .unwrap();
        writeln!(text, "  loop.if %is{seed} {{\n    %r = func.call @f{seed}(%p0, %p1, %p2) : (i32, i32, i32) -> i32")
            .unwrap();
        text.push_str("    func.call @stop(%r) : (i32) -> ()\n  }\n");
    }
    text + "  return\n}\n"
}

/// Block `b` has the arguments `%a{b}_{n}`. With `has_undefined`, it also has a value that counts only if a flag is set.
struct Block {
    successors: Vec<usize>,
    arguments: usize,
    has_undefined: bool,
    /// A set of blocks, as bits.
    dominators: u32,
    values: Vec<String>,
}

struct Function {
    dice: Dice,
    is_llvm: bool,
    blocks: Vec<Block>,
    text: String,
    names: usize,
}

impl Function {
    fn generate(seed: u64) -> String {
        let mut dice = Dice::new(seed);
        let (count, is_llvm) = (5 + dice.below(12), dice.chance(50));
        let edges = Self::edges(&mut dice, count, is_llvm);
        let mut blocks: Vec<_> =
            edges.into_iter().enumerate().map(|(at, edges)| Self::block(&mut dice, at, edges)).collect();
        for _ in 0..count {
            for at in 1..count {
                let into = blocks.iter().filter(|from| from.successors.contains(&at));
                blocks[at].dominators = into.fold(u32::MAX, |common, from| common & from.dominators) | 1 << at;
            }
        }
        let text =
            format!("\nfunc.func private @f{seed}(%p0: i32, %p1: i32, %p2: i32) -> i32 attributes {{no_inline}} {{\n");
        let mut function = Self { dice, is_llvm, blocks, text, names: 0 };
        // A block comes after those that dominate it.
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by_key(|&at| function.blocks[at].dominators.count_ones());
        order.into_iter().for_each(|at| function.write_block(at));
        function.text + "}\n"
    }

    /// Blocks lead to the next, and the last two end the function. Runs of blocks are made loops with exits, and may
    /// overlap. A few edges go anywhere.
    fn edges(dice: &mut Dice, count: usize, is_llvm: bool) -> Vec<Vec<usize>> {
        let last = count - 2;
        let mut edges: Vec<_> = (0..count).map(|at| if at < last { vec![at + 1] } else { Vec::new() }).collect();
        for _ in 0..1 + dice.below(3) {
            let header = 1 + dice.below(last - 1);
            let latch = (header + dice.pick(&[0, 1, 1, 2, 2, 3, 4])).min(last - 1);
            for successors in &mut edges[header..latch] {
                if successors.len() == 1 && dice.chance(80) {
                    successors.push(dice.pick(&[latch + 1, latch + 1, last, last + 1, last + 1]));
                }
            }
            match dice.below(8) {
                0..5 if latch > header => edges[latch] = vec![header],
                5 => edges[latch] = vec![header, last + 1],
                _ => edges[latch].push(header),
            }
        }
        for successors in &mut edges[..last] {
            while dice.chance(12) {
                successors.push(1 + dice.below(count - 1));
            }
            dice.0.shuffle(successors);
            successors.truncate(if is_llvm { 4 } else { 2 });
        }
        edges
    }

    fn block(dice: &mut Dice, at: usize, successors: Vec<usize>) -> Block {
        let (arguments, dominators) = if at == 0 { (0, 1) } else { (dice.pick(&[0, 1, 1, 2, 3]), u32::MAX) };
        Block { successors, arguments, has_undefined: at > 0 && dice.chance(8), dominators, values: Vec::new() }
    }

    fn define(&mut self, op: &str) -> String {
        self.names += 1;
        writeln!(self.text, "  %v{} = {op}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    fn constant(&mut self, value: i32) -> String {
        self.define(&if self.is_llvm {
            format!("llvm.mlir.constant({value} : i32) : i32")
        } else {
            format!("arith.constant {value} : i32")
        })
    }

    fn invariant(&mut self) -> String {
        let value = if self.dice.chance(90) { self.dice.below(8) as i32 } else { self.dice.pick(&EDGES) };
        if self.dice.chance(50) { self.constant(value) } else { format!("%p{}", self.dice.below(3)) }
    }

    /// A value that block `at` can see. Nothing dominates an unreachable block, which has all bits set.
    fn value(&mut self, at: usize) -> String {
        let sees = |other: usize| {
            other == at || self.blocks[at].dominators != u32::MAX && self.blocks[at].dominators >> other & 1 == 1
        };
        let visible: Vec<_> =
            (0..self.blocks.len()).filter(|&it| sees(it)).flat_map(|it| self.blocks[it].values.clone()).collect();
        if visible.is_empty() || self.dice.chance(10) { self.invariant() } else { self.dice.pick(&visible) }
    }

    fn binary(&mut self, names: (&str, &str), lhs: &str, rhs: &str) -> String {
        let (dialect, name) = if self.is_llvm { ("llvm", names.1) } else { ("arith", names.0) };
        self.define(&format!("{dialect}.{name} {lhs}, {rhs} : i32"))
    }

    fn compare(&mut self, test: &str, lhs: &str, rhs: &str) -> String {
        let op = if self.is_llvm { format!("llvm.icmp \"{test}\"") } else { format!("arith.cmpi {test},") };
        self.define(&format!("{op} {lhs}, {rhs} : i32"))
    }

    fn note(&mut self, at: usize) {
        let value = self.value(at);
        let answer = self.define(&format!("func.call @note({value}) : (i32) -> i32"));
        self.blocks[at].values.push(answer);
    }

    fn write_block(&mut self, at: usize) {
        let mut arguments: Vec<_> = (0..self.blocks[at].arguments).map(|n| format!("%a{at}_{n}")).collect();
        self.blocks[at].values = arguments.clone();
        if self.blocks[at].has_undefined {
            arguments.extend([format!("%flag{at}"), format!("%maybe{at}")]);
        }
        if at > 0 {
            let typed: Vec<_> = arguments.iter().map(|name| format!("{name}: i32")).collect();
            writeln!(self.text, "^b{at}({}):", typed.join(", ")).unwrap();
        }
        if self.blocks[at].has_undefined {
            let zero = self.constant(0);
            let is_set = self.compare("ne", &format!("%flag{at}"), &zero);
            let value = self.define(&format!("arith.select {is_set}, %maybe{at}, {zero} : i32"));
            self.blocks[at].values.push(value);
        }
        // Every cycle has an edge that does not lead to a later block.
        if self.blocks[at..].iter().any(|from| from.successors.contains(&at)) || self.dice.chance(30) {
            self.note(at);
        }
        (0..self.dice.pick(&[0, 0, 0, 1, 1, 2, 3])).for_each(|_| self.write_op(at));
        self.write_terminator(at);
    }

    fn write_op(&mut self, at: usize) {
        let (lhs, rhs) = (self.value(at), if self.dice.chance(60) { self.invariant() } else { self.value(at) });
        let site = format!("at \"cfg:{at}:{}\"", self.names);
        let result = match self.dice.below(12) {
            0 => return writeln!(self.text, "  check.bounds {lhs} < {rhs} : i32 {site}").unwrap(),
            1 => {
                writeln!(self.text, "  check.division unsigned div {lhs}, {rhs} : i32 {site}").unwrap();
                self.binary(("divui", "udiv"), &lhs, &rhs)
            }
            _ => {
                let names = self.dice.pick(&[
                    ("addi", "add"),
                    ("addi", "add"),
                    ("subi", "sub"),
                    ("muli", "mul"),
                    ("xori", "xor"),
                ]);
                self.binary(names, &lhs, &rhs)
            }
        };
        self.blocks[at].values.push(result);
    }

    /// The target with its operands. A back edge mostly steps the header's arguments, as a counted loop does.
    fn edge(&mut self, from: usize, to: usize) -> String {
        let is_back_edge = self.blocks[from].dominators != u32::MAX && self.blocks[from].dominators >> to & 1 == 1;
        let count = self.blocks[to].arguments;
        let operand = |n| {
            if !is_back_edge || self.dice.chance(30) {
                return self.value(from);
            }
            let step = self.dice.pick(&[1, 1, 1, 2, 3, -1, -2, 0]);
            let step = self.constant(step);
            self.binary(("addi", "add"), &format!("%a{to}_{n}"), &step)
        };
        let mut operands: Vec<_> = (0..count).map(operand).collect();
        if self.blocks[to].has_undefined && self.dice.chance(50) {
            operands.extend([self.constant(0), self.define("llvm.mlir.poison : i32")]);
        } else if self.blocks[to].has_undefined {
            operands.extend([self.constant(1), self.value(from)]);
        }
        let types = vec!["i32"; operands.len()].join(", ");
        if operands.is_empty() { format!("^b{to}") } else { format!("^b{to}({} : {types})", operands.join(", ")) }
    }

    fn write_terminator(&mut self, at: usize) {
        let edges: Vec<_> = self.blocks[at].successors.clone().into_iter().map(|to| self.edge(at, to)).collect();
        let (dialect, value) = (if self.is_llvm { "llvm" } else { "cf" }, self.value(at));
        let terminator = match &edges[..] {
            [] if at + 1 == self.blocks.len() && self.dice.chance(80) => {
                format!("func.call @stop({value}) : (i32) -> ()\n  llvm.unreachable")
            }
            [] => format!("return {value} : i32"),
            [only] => format!("{dialect}.br {only}"),
            [then, otherwise] => {
                let test = self.dice.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]);
                let limit = self.invariant();
                format!("{dialect}.cond_br {}, {then}, {otherwise}", self.compare(test, &value, &limit))
            }
            [default, rest @ ..] => {
                let cases: Vec<_> = rest.iter().enumerate().map(|(number, edge)| format!("{number}: {edge}")).collect();
                format!("llvm.switch {value} : i32, {default} [{}]", cases.join(", "))
            }
        };
        writeln!(self.text, "  {terminator}").unwrap();
    }
}
