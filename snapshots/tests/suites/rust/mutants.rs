//! Valid programs with one slip each. What rustc rejects, Lathe must reject on the same line, and what rustc accepts,
//! Lathe must accept unless it says that it is outside the subset.

use fastrand::Rng;

use super::{Complaint, lathe_complaints, pieces, rustc_complaints, save, seeds, valid_programs};

const MUTANTS: usize = 120;

/// Pieces that are mistaken for one another.
const KINDS: &[&[&str]] = &[
    &["u8", "i32", "u32", "i64", "u64", "usize", "f32", "f64", "bool"],
    &["0", "1", "2", "8", "256", "1.0", "true", "-1", "1u8"],
    &["iter", "iter_mut", "into_iter", "clone", "to_vec", "len"],
    &["chunks", "chunks_mut", "chunks_exact", "windows", "split_at", "split_at_mut"],
    &["rev", "enumerate", "copied", "count", "sum"],
    &["skip", "take", "step_by", "zip"],
    &["map", "filter", "any"],
    &["min", "max", "wrapping_add", "pow", "abs_diff", "rotate_left"],
    &["break", "continue", "return"],
    &["+", "-", "/", "%", "^", "<<", "=="],
    &["&", "&mut ", "*", ""],
    &["mut", ""],
    &[";", ""],
];

fn is_balanced(line: &str) -> bool {
    line.matches(['(', '[', '{']).count() == line.matches([')', ']', '}']).count()
}

fn mutate(rng: &mut Rng, program: &str) -> String {
    if rng.u8(..5) == 0 {
        let mut lines: Vec<_> = program.lines().collect();
        let statements: Vec<_> =
            (0..lines.len()).filter(|&at| lines[at].ends_with(';') && is_balanced(lines[at])).collect();
        let at = statements[rng.usize(..statements.len())];
        let (line, to) =
            (if rng.bool() { lines.remove(at) } else { lines[at] }, (at + rng.usize(..9)).saturating_sub(4));
        if rng.u8(..4) > 0 {
            lines.insert(to.min(lines.len()), line);
        }
        return lines.join("\n");
    }
    let mut pieces = pieces(program);
    let variables: Vec<_> = pieces
        .windows(3)
        .filter(|it| matches!(it[0], "let" | "mut" | "for") && it[2] != "mut")
        .map(|it| it[2])
        .collect();
    let is_variable = |piece: &&str| variables.contains(piece) && piece.starts_with(char::is_alphabetic);
    loop {
        let at = rng.usize(..pieces.len());
        if let Some(kind) = KINDS.iter().find(|kind| kind.contains(&pieces[at])) {
            pieces[at] = kind[rng.usize(..kind.len())];
        } else if !is_variable(&pieces[at]) {
            continue;
        } else if rng.u8(..3) == 0 {
            pieces.insert(at, ["&", "&mut ", "*"][rng.usize(..3)]);
        } else {
            let near: Vec<_> = pieces[at.saturating_sub(80)..].iter().take(120).copied().filter(is_variable).collect();
            pieces[at] = near[rng.usize(..near.len())];
        }
        return pieces.concat();
    }
}

/// One run of rustc takes all mutants as modules. An error may hide those of later stages, so the rest go again.
fn judge(folder: &tempfile::TempDir) -> Vec<Vec<Complaint>> {
    let mut verdicts = vec![Vec::new(); MUTANTS];
    loop {
        let open = (0..MUTANTS).filter(|&index| verdicts[index].is_empty());
        let modules: String = open.map(|index| format!("mod m{index};\n")).collect();
        let complaints = rustc_complaints(&save(folder, "all.rs", modules + "fn main() {}"));
        if complaints.is_empty() {
            return verdicts;
        }
        for complaint in complaints {
            let index: usize = complaint.file.file_stem().unwrap().to_str().unwrap()[1..].parse().unwrap();
            verdicts[index].push(complaint);
        }
    }
}

#[test]
fn lathe_and_rustc_agree_on_mutants() {
    let (programs, mut disputes) = (valid_programs(), Vec::new());
    for mut rng in seeds() {
        let folder = tempfile::tempdir().unwrap();
        let mutant = |index| {
            let original = &programs[rng.usize(..programs.len())];
            let text = mutate(&mut rng, original);
            (save(&folder, &format!("m{index}.rs"), &text), text)
        };
        let mutants: Vec<_> = (0..MUTANTS).map(mutant).collect();
        let verdicts = judge(&folder);
        assert!(verdicts.iter().any(Vec::is_empty) && !verdicts.iter().all(Vec::is_empty));
        for ((file, text), expected) in mutants.iter().zip(verdicts) {
            let found = lathe_complaints(file);
            let is_outside =
                found.iter().any(|it| it.text.contains("Lathe's subset") || it.text.contains("over the limit"));
            let agrees = match expected.first() {
                Some(first) => found.iter().any(|it| it.line == first.line),
                None => found.is_empty(),
            };
            if !agrees && !is_outside {
                let shown = expected.first().map(|it| {
                    format!("{}: {}\n{}", it.line, text.lines().nth(it.line - 1).unwrap_or_default(), it.text)
                });
                disputes.push(format!(
                    "rustc: {}\nLathe: {}",
                    shown.unwrap_or_default(),
                    found.first().map_or("", |it| &it.text)
                ));
            }
        }
    }
    assert!(disputes.is_empty(), "{} disputes:\n{}", disputes.len(), disputes.join("\n"));
}
