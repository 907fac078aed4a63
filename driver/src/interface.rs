//! Describes a library to its callers: as a C header, or as safe Rust wrappers.
//!
//! Names come from the user's text. One that the other language cannot spell is never written as code.

use std::fmt::Write;

use lathe_base::{CType, Export, Scalar, Signature};

/// Words that cannot name a function or parameter in C or C++, or that the standard headers define.
const RESERVED_IN_C: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline \
    int linux long mutable namespace new noexcept not not_eq NULL nullptr operator or or_eq private protected public \
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof union unix unsigned using virtual void \
    volatile while xor xor_eq";

/// Words that Rust does not accept even as `r#word`.
const RESERVED_IN_RUST: &str = "_ crate self Self super";

fn is_identifier(name: &str, reserved: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|character| character.is_alphanumeric() || character == '_')
        && !reserved.split(' ').any(|word| word == name)
}

/// The names of a type in C and in Rust.
fn names(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Bool => ("bool", "bool"),
        Scalar::I8 => ("int8_t", "i8"),
        Scalar::I16 => ("int16_t", "i16"),
        Scalar::I32 => ("int32_t", "i32"),
        Scalar::I64 => ("int64_t", "i64"),
        Scalar::Isize => ("ptrdiff_t", "isize"),
        Scalar::U8 => ("uint8_t", "u8"),
        Scalar::U16 => ("uint16_t", "u16"),
        Scalar::U32 => ("uint32_t", "u32"),
        Scalar::U64 => ("uint64_t", "u64"),
        Scalar::Usize => ("size_t", "usize"),
        Scalar::F32 => ("float", "f32"),
        Scalar::F64 => ("double", "f64"),
        Scalar::Pointer => ("void *", "*mut ::core::ffi::c_void"),
    }
}

/// Hands out parameter names that are legal and differ from each other.
struct Namer {
    reserved: &'static str,
    taken: Vec<String>,
}

impl Namer {
    fn name(&mut self, wish: &str) -> String {
        let mut name = if is_identifier(wish, "") { wish.to_owned() } else { format!("arg{}", self.taken.len()) };
        while !is_identifier(&name, self.reserved) || name.ends_with("_t") || self.taken.contains(&name) {
            name.push('_');
        }
        self.taken.push(name.clone());
        name
    }
}

/// What `declare` makes of `export`, or a comment that says why it is left out.
fn describe(export: &Export, reserved: &str, declare: fn(&str, &Signature) -> String) -> String {
    match &export.signature {
        Some(signature) if is_identifier(&export.symbol, reserved) => declare(&export.symbol, signature),
        Some(_) => format!("// Left out, because of its name: {:?}.\n", export.symbol),
        None => format!("// Left out, because of its type: {:?}.\n", export.symbol),
    }
}

/// A header for C and C++.
pub fn c_header(exports: &[Export]) -> String {
    let declarations: String = exports.iter().map(|export| describe(export, RESERVED_IN_C, c_declaration)).collect();
    format!(
        "// Written by `lathe build --emit header`.\n\
         // A slice is a pointer and a length. What a function may write to must not overlap its other arguments.\n\
         // A failed check prints its message and ends the process.\n\
         #pragma once\n\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{declarations}\n#ifdef __cplusplus\n}}\n#endif\n"
    )
}

fn c_declaration(symbol: &str, signature: &Signature) -> String {
    let mut namer = Namer { reserved: RESERVED_IN_C, taken: Vec::new() };
    let pointer = |name: &str, element: Scalar, dimensions: &[u64], mutable: bool| {
        let inner: String = dimensions.iter().map(|length| format!("[{length}]")).collect();
        let declarator = if inner.is_empty() { format!("*{name}") } else { format!("(*{name}){inner}") };
        format!("{}{} {declarator}", if mutable { "" } else { "const " }, names(element).0)
    };
    let parameters = signature.parameters.iter().map(|parameter| {
        let name = namer.name(&parameter.name);
        match &parameter.ty {
            CType::Scalar(scalar) => format!("{} {name}", names(*scalar).0),
            // C passes an array as a pointer to its first element.
            CType::Reference { element, dimensions, mutable } => {
                pointer(&name, *element, dimensions.get(1..).unwrap_or_default(), *mutable)
            }
            CType::Slice { element, dimensions, mutable } => {
                format!(
                    "{}, size_t {}",
                    pointer(&name, *element, dimensions, *mutable),
                    namer.name(&format!("{name}_len"))
                )
            }
        }
    });
    let parameters =
        if signature.parameters.is_empty() { "void".to_owned() } else { parameters.collect::<Vec<_>>().join(", ") };
    format!("{} {}({parameters});\n", signature.result.map_or("void", |result| names(result).0), symbol)
}

/// Rust functions with the signatures that the source had, for `include!`.
pub fn rust_bindings(exports: &[Export]) -> String {
    let mut text =
        "// Written by `lathe build --emit bindings`. A failed check prints its message and ends the process.\n"
            .to_owned();
    for export in exports {
        text.push('\n');
        text += &describe(export, RESERVED_IN_RUST, rust_wrapper);
    }
    text
}

fn rust_wrapper(symbol: &str, signature: &Signature) -> String {
    let mut namer = Namer { reserved: RESERVED_IN_RUST, taken: vec![symbol.to_owned()] };
    let nested = |element: Scalar, dimensions: &[u64]| {
        dimensions.iter().rev().fold(names(element).1.to_owned(), |inner, length| format!("[{inner}; {length}]"))
    };
    let (mut safe, mut raw, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for parameter in &signature.parameters {
        let name = format!("r#{}", namer.name(&parameter.name));
        let (safe_type, raw_types, argument) = match &parameter.ty {
            CType::Scalar(scalar) => (names(*scalar).1.to_owned(), None, name.clone()),
            CType::Reference { element, dimensions, mutable } => {
                (format!("&{}{}", if *mutable { "mut " } else { "" }, nested(*element, dimensions)), None, name.clone())
            }
            CType::Slice { element, dimensions, mutable } => {
                let element = nested(*element, dimensions);
                let (reference, pointer, method) =
                    if *mutable { ("&mut ", "*mut", "as_mut_ptr") } else { ("&", "*const", "as_ptr") };
                (
                    format!("{reference}[{element}]"),
                    Some(format!("{pointer} {element}, _: usize")),
                    format!("{name}.{method}(), {name}.len()"),
                )
            }
        };
        raw.push(format!("_: {}", raw_types.as_ref().unwrap_or(&safe_type)));
        safe.push(format!("{name}: {safe_type}"));
        arguments.push(argument);
    }
    let takes_address = signature.parameters.iter().any(|parameter| parameter.ty == CType::Scalar(Scalar::Pointer));
    let (name, result) =
        (symbol, signature.result.map(|result| format!(" -> {}", names(result).1)).unwrap_or_default());
    let mut text = "#[allow(clippy::all, dead_code, non_snake_case)]\n".to_owned();
    let _ =
        writeln!(text, "pub {}fn r#{name}({}){result} {{", if takes_address { "unsafe " } else { "" }, safe.join(", "));
    let _ = writeln!(text, "    unsafe extern \"C\" {{\n        fn r#{name}({}){result};\n    }}", raw.join(", "));
    let _ = writeln!(text, "    unsafe {{ r#{name}({}) }}\n}}", arguments.join(", "));
    text
}
