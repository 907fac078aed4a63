//! Large programs of small loop functions that all differ.

use std::fmt::Write;

/// The constant that the function with this index holds, and no other text does. Replace it to edit that function.
pub fn marker(index: usize) -> String {
    (7_000_000 + index).to_string()
}

/// A program in the kernel language, whose `main` calls each of `count` functions.
pub fn rust(count: usize) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    for index in 0..count {
        let (key, shift) = (marker(index), index % 5);
        let body = match index % 4 {
            0 => format!(
                "for at in 0..len {{\n        out[at] = out[at].wrapping_sub(data[at + {shift}].wrapping_mul({key}));\n    }}"
            ),
            1 => format!(
                "let mut at = len;\n    while at != 0 {{\n        at -= 1;\n        out[at] |= data[3 * at + {shift}] ^ {key};\n    }}"
            ),
            2 => format!(
                "for row in 0..len / 4 {{\n        for column in 0..4 {{\n            \
                 out[row] ^= data[4 * row + column + {shift}].wrapping_add({key});\n        }}\n    }}"
            ),
            _ => format!(
                "for at in 2..len {{\n        if data[at + {shift}] > {key} {{\n            return;\n        }}\n        \
                 out[at] = out[at - 2] ^ data[at];\n    }}"
            ),
        };
        let _ = writeln!(
            functions,
            "#[inline(never)]\npub fn step{index}(data: &[u32], out: &mut [u32], len: usize) {{\n    {body}\n}}\n"
        );
        let _ = writeln!(calls, "    step{index}(&data, &mut out, len);");
    }
    format!(
        "{functions}fn main() {{\n    let len: usize = std::hint::black_box(48);\n    let data = vec![5u32; 3 * len + 5];\n    \
         let mut out = vec![9u32; len];\n{calls}    println!(\"{{}} {{}}\", out[0], out[len - 1]);\n}}\n"
    )
}

/// `count` functions in upstream dialects, each a checked loop.
pub fn mlir(count: usize) -> String {
    let function = |index: usize| {
        let (key, shift) = (marker(index), index % 5);
        format!(
            r#"func.func @step{index}(%data: memref<?xi32>, %out: memref<?xi32>, %len: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %shift = arith.constant {shift} : index
  %key = arith.constant {key} : i32
  %size = memref.dim %data, %c0 : memref<?xi32>
  scf.for %i = %c0 to %len step %c1 {{
    %from = arith.addi %shift, %i : index
    %fits = arith.cmpi ult, %from, %size : index
    cf.assert %fits, "the read is past the end"
    %value = memref.load %data[%from] : memref<?xi32>
    %scaled = arith.muli %value, %key : i32
    memref.store %scaled, %out[%i] : memref<?xi32>
  }}
  return
}}
"#
        )
    };
    (0..count).map(function).collect()
}
