//! The paths under `std` and `core` that the language has.

use crate::builtin::{self, FLOAT_CONSTANTS};
use crate::types::{Float, Ty};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Library {
    /// By its path below `std`, which is empty for `std` itself.
    Module(String),
    Function(Function),
    Constant(Ty, u64),
    Vec,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Swap,
    BlackBox,
    Drop,
}

/// What the library module at `module` has under `name`.
pub fn member(module: &str, name: &str, pointer_bits: u32) -> Option<Library> {
    let number = |name| Ty::primitive(name, pointer_bits).filter(Ty::is_number);
    Some(match (module, name) {
        ("", _) if matches!(name, "cmp" | "mem" | "hint" | "vec") || number(name).is_some() => {
            Library::Module(name.to_owned())
        }
        ("cmp", "min") => Library::Function(Function::Min),
        ("cmp", "max") => Library::Function(Function::Max),
        ("mem", "swap") => Library::Function(Function::Swap),
        ("mem", "drop") => Library::Function(Function::Drop),
        ("hint", "black_box") => Library::Function(Function::BlackBox),
        ("vec", "Vec") => Library::Vec,
        ("f32" | "f64", "consts") => Library::Module(format!("{module}::consts")),
        ("f32::consts" | "f64::consts", _) => {
            let &(_, narrow, wide) = FLOAT_CONSTANTS.iter().find(|(known, ..)| *known == name)?;
            match module {
                "f32::consts" => Library::Constant(Ty::Float(Float::F32), narrow.to_bits().into()),
                _ => Library::Constant(Ty::Float(Float::F64), wide.to_bits()),
            }
        }
        _ if name == "BITS" => return None,
        _ => builtin::type_constant(&number(module)?, name).map(|(ty, bits)| Library::Constant(ty, bits))?,
    })
}

/// What to do without the member `name` of a library module.
pub fn instead_of(module: &str, name: &str) -> &'static str {
    match (module, name) {
        ("", "collections") => "use vectors and indices: a sorted list, a table with open addressing, or a ring",
        ("", "env" | "fs" | "io") => "keep the input in a constant, or build a library and call it with the input",
        ("", "process") => "return from `main`, or `panic!` for exit code 101",
        ("", "time") => "time the program from outside",
        ("", "iter") => "use a range, or a `for` loop",
        ("mem", "replace" | "take") => "use `mem::swap` with a new value",
        _ => {
            "of the standard library, there are `cmp::{min, max}`, `mem::swap`, `hint::black_box` and the constants of floats"
        }
    }
}

/// For a name from Rust's prelude that the language lacks: what kind of thing it is, and what to do instead.
pub fn missing_from_prelude(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "String" => ("strings that are built at run time", "use a `&str` literal, or bytes in a `Vec<u8>`"),
        "i128" | "u128" => ("128-bit integers", "use two 64-bit halves"),
        "Option" | "Some" | "None" | "Result" | "Ok" | "Err" => {
            ("enums such as `Option` and `Result`", "use a `(bool, T)` tuple, or a value that means \"none\"")
        }
        "Box" => ("boxes", "use a `vec!`, or the value itself"),
        "Default" | "Iterator" | "IntoIterator" | "Ord" | "Clone" | "From" | "Into" | "Self" => {
            ("traits", "use the method on a value, or a plain function")
        }
        "size_of" | "size_of_val" | "align_of" => ("generic functions such as this", "write the number of bytes"),
        _ => return None,
    })
}
