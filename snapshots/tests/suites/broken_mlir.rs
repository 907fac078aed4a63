//! Reading MLIR item by item accepts just what reading the whole file does, however the file is damaged.

use fastrand::Rng;
use lathe_snapshots::{Harness, assert_all, files};

use crate::random_edits::seeds;

const DAMAGES_PER_SEED: usize = 12;

const SPARE_PARTS: [&str; 16] =
    ["{", "}", "(", ")", "<", ">", "\"", "//", "\n", "@", "%", "#a", "!t = i8\n", "func.func", "module {", "é"];

fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut pieces: Vec<_> = text.split_inclusive([' ', '\n', '(', ')']).collect();
    let (at, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
    match rng.u8(..5) {
        0 => pieces.truncate(at),
        1 => drop(pieces.remove(at)),
        2 => pieces.insert(at, pieces[other]),
        3 => drop(pieces.drain(at.min(other)..at.max(other))),
        _ => pieces.insert(at, SPARE_PARTS[rng.usize(..SPARE_PARTS.len())]),
    }
    pieces.concat()
}

#[test]
fn check_and_opt_agree_on_damaged_files() {
    let lathe = Harness::default();
    assert_all(&[files("programs/mlir", "mlir"), vec!["cases/mlir/items.mlir".into()]].concat(), |file| {
        let (text, copy) =
            (std::fs::read_to_string(file).unwrap(), tempfile::NamedTempFile::with_suffix(".mlir").unwrap());
        let mut rng = Rng::with_seed(0);
        for round in 0..seeds().count() * DAMAGES_PER_SEED {
            let text = damaged(&text, &mut rng);
            std::fs::write(&copy, &text).unwrap();
            let [by_item, whole] = ["check", "opt"].map(|command| lathe.command(command, &copy));
            if by_item.code != whole.code || whole.code > 1 {
                let said = String::from_utf8_lossy(&[by_item.stderr, whole.stderr].concat()).into_owned();
                return Err(format!(
                    "round {round}: `check` gives {}, `opt` {}:\n{said}\n{text}",
                    by_item.code, whole.code
                ));
            }
        }
        Ok(())
    });
}
