//! A constant array as bytes. What its references point to lies behind it, in the same block of read-only data.

use lathe_base::Fingerprint;
use lathe_dialects::mem::Constant;
use lathe_ir::{Builder, Mapping, Module};
use rustc_hash::FxHashMap;

use crate::eval::Value;
use crate::layout::{self, REFERENCE_SLOT};
use crate::types::Ty;

/// LLVM copies an array for each word that is put into it, so a long image is made of rows of this many words.
const ROW_WORDS: usize = 128;

pub struct Image {
    pointer_bits: u32,
    alignment: u64,
    /// All targets are little-endian. A pointer is here as an offset from the start.
    bytes: Vec<u8>,
    /// Where the pointers are.
    pointers: Vec<usize>,
    /// Where each array went, so that one which many references share is there once.
    placed: FxHashMap<(*const Value, Ty), usize>,
}

impl Image {
    pub fn of(element: &Ty, values: &[Value], pointer_bits: u32) -> Self {
        let alignment = layout::alignment(element, pointer_bits);
        let mut image =
            Self { pointer_bits, alignment, bytes: Vec::new(), pointers: Vec::new(), placed: FxHashMap::default() };
        image.append(element, values);
        image.pointers.sort_unstable();
        image
    }

    fn size_of(&self, ty: &Ty) -> usize {
        layout::size(ty, self.pointer_bits) as usize
    }

    /// Adds an array at the end, and gives its offset.
    fn append(&mut self, element: &Ty, values: &[Value]) -> usize {
        let key = (values.as_ptr(), element.clone());
        if let Some(&start) = self.placed.get(&key) {
            return start;
        }
        let start = self.bytes.len().next_multiple_of(layout::alignment(element, self.pointer_bits) as usize);
        self.bytes.resize(start + self.size_of(element) * values.len(), 0);
        self.placed.insert(key, start);
        self.write_all(start, element, values);
        start
    }

    fn write_all(&mut self, start: usize, element: &Ty, values: &[Value]) {
        let stride = self.size_of(element);
        values.iter().enumerate().for_each(|(index, value)| self.write(start + index * stride, element, value));
    }

    fn write(&mut self, at: usize, ty: &Ty, value: &Value) {
        match ty {
            Ty::Array(element, _) => self.write_all(at, element, value.parts()),
            Ty::Tuple(fields) => {
                for (index, (field, part)) in fields.iter().zip(value.parts()).enumerate() {
                    self.write(at + layout::field_offset(fields, index, self.pointer_bits) as usize, field, part);
                }
            }
            Ty::Ref(..) => self.write_reference(at, ty, value),
            _ => self.write_bits(at, self.size_of(ty), value.bits()),
        }
    }

    /// Writes the scalars of what a reference points to, each in a slot.
    fn write_reference(&mut self, mut at: usize, target: &Ty, value: &Value) {
        let slot = REFERENCE_SLOT as usize;
        match target {
            Ty::Ref(_, target) => self.write_reference(at, target, value),
            Ty::Tuple(fields) => {
                for (field, part) in fields.iter().zip(value.parts()) {
                    self.write_reference(at, field, part);
                    at += slot * layout::scalars(field, self.pointer_bits).len();
                }
            }
            Ty::Array(..) | Ty::Slice(_) | Ty::Str => {
                let start = self.append(target.stored_element(), value.parts());
                self.pointers.push(at);
                self.write_bits(at, slot, start as u64);
                if target.is_unsized() {
                    self.write_bits(at + slot, slot, value.parts().len() as u64);
                }
            }
            _ => self.write_bits(at, slot, value.bits()),
        }
    }

    fn write_bits(&mut self, at: usize, len: usize, bits: u64) {
        self.bytes[at..][..len].copy_from_slice(&bits.to_le_bytes()[..len]);
    }

    /// The address of the image. Pointers need relocations, so an image that has some becomes a global of `module`.
    pub fn address<'ir>(&self, module: &'ir Module, b: Builder<'ir>) -> lathe_ir::Value<'ir> {
        if self.pointers.is_empty() {
            return Constant::build(b, &self.bytes, self.alignment).start();
        }
        let name =
            format!("lathe.table.{:032x}", u128::from_le_bytes(Fingerprint::of(&(&self.bytes, &self.pointers)).0));
        if module.lookup(&name).is_none() {
            let parsed = Module::parse(module.ir().context(), &self.global(&name), "").expect("the global is valid");
            let global = parsed.lookup(&name).expect("it has this name");
            let copy = Builder::at_end(module.body()).copy(global, &mut Mapping::default());
            copy.walk().into_iter().for_each(|op| op.set_location(b.location()));
        }
        lathe_dialects::llvm::address_of(b, &name)
    }

    /// The text of an `llvm.mlir.global` of words, in which the start is added to each pointer.
    fn global(&self, name: &str) -> String {
        let (word, word_bytes) = (format!("i{}", self.pointer_bits), self.pointer_bits as usize / 8);
        let mut words: Vec<_> = self
            .bytes
            .chunks(word_bytes)
            .map(|bytes| bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
            .collect();
        let row_len = words.len().min(ROW_WORDS);
        words.resize(words.len().next_multiple_of(row_len), 0);
        let row_type = format!("!llvm.array<{row_len} x {word}>");
        let ty = format!("!llvm.array<{} x {row_type}>", words.len() / row_len);

        let mut ops = vec![format!("llvm.mlir.addressof @{name} : !llvm.ptr"), format!("llvm.mlir.zero : {ty}")];
        let mut add = |op: String| {
            ops.push(op);
            ops.len() - 1
        };
        let (mut all, mut pointers) = (1, self.pointers.iter().map(|at| at / word_bytes).peekable());
        for (index, row_words) in words.chunks(row_len).enumerate() {
            let mut row =
                add(format!("llvm.mlir.constant(dense<{row_words:?}> : tensor<{row_len}x{word}>) : {row_type}"));
            while let Some(at) = pointers.next_if(|at| at / row_len == index) {
                let offset = add(format!("llvm.mlir.constant({} : {word}) : {word}", words[at]));
                let pointer = add(format!("llvm.getelementptr %0[%{offset}] : (!llvm.ptr, {word}) -> !llvm.ptr, i8"));
                let bits = add(format!("llvm.ptrtoint %{pointer} : !llvm.ptr to {word}"));
                row = add(format!("llvm.insertvalue %{bits}, %{row}[{}] : {row_type}", at % row_len));
            }
            all = add(format!("llvm.insertvalue %{row}, %{all}[{index}] : {ty}"));
        }
        let ops: String = ops.iter().enumerate().map(|(index, op)| format!("%{index} = {op}\n")).collect();
        let head =
            format!("llvm.mlir.global linkonce_odr constant @{name}() {{alignment = {}}} : {ty}", self.alignment);
        format!("{head} {{\n{ops}llvm.return %{all} : {ty}\n}}")
    }
}
