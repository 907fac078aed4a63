//! The functions that MLIR programs expect of upstream's runner libraries, as one built-in file of MLIR.
//!
//! A program gets each of them only if it refers to it without defining it, as it would from a linker.

use std::sync::LazyLock;

use lathe_base::{Db, FrontEnd, Function, SourceFile};

use super::Mlir;

/// The suffix that upstream's names have for an element type, and that type.
const ELEMENTS: [(&str, &str); 11] = [
    ("I8", "i8"),
    ("I16", "i16"),
    ("I32", "i32"),
    ("I64", "i64"),
    ("Ind", "index"),
    ("F16", "f16"),
    ("BF16", "bf16"),
    ("F32", "f32"),
    ("F64", "f64"),
    ("C32", "f32"),
    ("C64", "f64"),
];

/// The library's function of this name.
pub fn library_function<'db>(db: &'db dyn Db, symbol: &str) -> Option<Function<'db>> {
    static TEXT: LazyLock<String> = LazyLock::new(text);
    let is_listed =
        ["lathe.print.", "lathe.memref.", "print", "_mlir_ciface_", "__trunc", "rtclock", "nanoTime", "memrefCopy"];
    let file = || SourceFile::builtin(db, "library.mlir".as_ref(), &TEXT);
    is_listed.iter().any(|start| symbol.starts_with(start)).then(|| Mlir.resolve(db, file(), symbol))?
}

fn text() -> String {
    let mut text = include_str!("library.mlir").to_owned();
    for (name, mark) in [("Open", "open"), ("Close", "close"), ("Comma", "comma"), ("Newline", "newline")] {
        text += &format!("func.func @print{name}() {{ vector.print punctuation <{mark}> return }}\n");
    }
    for (name, ty) in
        [("I64", "i64"), ("U64", "ui64"), ("F16", "f16"), ("BF16", "bf16"), ("F32", "f32"), ("F64", "f64")]
    {
        text += &format!(
            "func.func @print{name}(%x: {ty}) {{ vector.print %x : {ty} punctuation <no_punctuation> return }}\n"
        );
    }
    text + &ELEMENTS.map(|(suffix, ty)| memref_functions(suffix, ty)).concat()
}

/// What prints and compares the memrefs of one element type. A complex number is two values of type `ty`.
fn memref_functions(suffix: &str, ty: &str) -> String {
    let is_complex = suffix.starts_with('C');
    let load = |name: &str, at: usize| {
        format!(
            "%{name}{at}_at = arith.constant {at} : index %{name}{at} = mem.load %{name}[%{name}{at}_at : index] : {ty}\n"
        )
    };
    let show = |at| format!("{} vector.print %x{at} : {ty} punctuation <no_punctuation>\n", load("x", at));
    let shown = match ty {
        _ if is_complex => {
            format!(r#"vector.print str "(" {} vector.print str "," {} vector.print str ")""#, show(0), show(1))
        }
        // C++ prints a byte as a character.
        "i8" => load("x", 0) + "%code = arith.extui %x0 : i8 to i32 llvm.call @putchar(%code) : (i32) -> i32",
        _ => show(0),
    };
    let differs = |at| {
        let test = match (suffix, ty) {
            ("F32", _) | ("F64", _) => format!(
                "%limit = arith.constant {} : {ty} %gap = arith.subf %x0, %y0 : {ty} %size = math.absf %y0 : {ty} \
                 %error = math.absf %gap : {ty} %allowed = arith.mulf %limit, %size : {ty} \
                 %slack = arith.subf %allowed, %error : {ty} %zero = arith.constant 0.0 : {ty} \
                 %differs0 = arith.cmpf ult, %slack, %zero",
                if ty == "f32" { "1.0e-6" } else { "1.0e-12" }
            ),
            _ if ty.contains('f') => format!("%differs{at} = arith.cmpf une, %x{at}, %y{at}"),
            _ => format!("%differs{at} = arith.cmpi ne, %x{at}, %y{at}"),
        };
        format!("{}{}{test} : {ty}\n", load("x", at), load("y", at))
    };
    let (compared, last) = if is_complex { (differs(0) + &differs(1), 1) } else { (differs(0), 0) };
    let bytes = match ty.trim_start_matches(char::is_alphabetic).parse::<usize>() {
        Ok(bits) => format!("%bytes = arith.constant {} : index", bits / 8 * (last + 1)),
        Err(_) => {
            "%bits = index.sizeof %byte = arith.constant 8 : index %bytes = arith.divui %bits, %byte : index".to_owned()
        }
    };
    let print = format!(
        "{bytes} %element = constant @lathe.print.element.{suffix} : !print_element \
         call @lathe.memref.print(%rank, %words, %bytes, %element) : (index, !llvm.ptr, index, !print_element) -> () return"
    );
    let shape =
        "call @lathe.memref.print_shape(%rank, %words) : (index, !llvm.ptr) -> () vector.print str \"\\n\" return";
    let open = "%rank, %words = call @lathe.memref.open(%memref) : (!llvm.ptr) -> (index, !llvm.ptr)";
    let unranked = "vector.print str \"Unranked \"";
    let ranked = |rank| {
        format!(
            "func.func @_mlir_ciface_printMemref{rank}d{suffix}(%words: !llvm.ptr) {{
               %rank = arith.constant {rank} : index {print} }}\n"
        )
    };
    format!(
        "func.func @lathe.print.element.{suffix}(%x: !llvm.ptr) {{ {shown} return }}
         func.func @printMemref{suffix}(%rank: index, %words: !llvm.ptr) {{ {unranked} {print} }}
         func.func @_mlir_ciface_printMemref{suffix}(%memref: !llvm.ptr) {{ {open} {unranked} {print} }}
         func.func @_mlir_ciface_printMemrefShape{suffix}(%memref: !llvm.ptr) {{ {open} {unranked} {shape} }}
         func.func @lathe.memref.differ.{suffix}(%x: !llvm.ptr, %y: !llvm.ptr, %bytes: index) -> i64 {{
           {compared} %either = arith.ori %differs0, %differs{last} : i1
           %count = arith.extui %either : i1 to i64 return %count : i64 }}
         func.func @_mlir_ciface_verifyMemRef{suffix}(%actual: !llvm.ptr, %expected: !llvm.ptr) -> i64 {{
           {bytes} %differ = constant @lathe.memref.differ.{suffix} : !visit_pair
           %count = call @lathe.memref.zip(%actual, %expected, %bytes, %differ)
             : (!llvm.ptr, !llvm.ptr, index, !visit_pair) -> i64
           return %count : i64 }}\n{}",
        [0, 1, 2, 3, 4].map(ranked).concat()
    )
}
