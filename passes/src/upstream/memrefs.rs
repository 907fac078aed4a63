//! Replaces each memref by its parts: in signatures, in the arguments of blocks, and in the ops that pass it on.
//!
//! Ops are visited with definitions before uses. The old ones stay until the end, since they use each other.

use lathe_dialects::check::site_of;
use lathe_dialects::llvm::alloca;
use lathe_dialects::mem::{Alloc, CopyElements, Free, element_stride};
use lathe_dialects::{Arith, BinaryOp, func};
use lathe_ir::{Block, Builder, Message, NewOp, Op, Region, Type, Value};
use rustc_hash::FxHashMap;

use super::c_interface::PASSES_ON;
use super::descriptor::{FIRST_SIZE, Strided, all_part_types, part_types};
use super::refusal;
use crate::cfg::{Cfg, remove_unreachable_blocks};

/// Takes apart the memrefs of the module whose body this is.
pub fn take_apart(body: Block) -> Result<(), Vec<Message>> {
    for function in body.ops().into_iter().filter(|op| op.name().ends_with(".func")) {
        let mut memrefs = Memrefs::default();
        if function.name() == "func.func" {
            convert_signature(function);
        }
        memrefs.visit_region(function.region(0))?;
        body.ir().erase(&memrefs.replaced, &[]);
    }
    Ok(())
}

fn convert_signature(function: Op) {
    let (ir, (inputs, results)) = (function.ir(), func::signature(function));
    function.set_attr("function_type", ir.type_attr(part_types(ir.function_type(&inputs, &results))[0]));
    for (name, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        let Some(each) = function.attr(name).and_then(|list| list.as_array()) else { continue };
        // As upstream has it, what is said of a memref is said of the pointer that its elements are read through.
        let spread = types.into_iter().zip(each).flat_map(|(ty, attrs)| {
            let bearer = usize::from(ty.is_memref());
            (0..part_types(ty).len()).map(move |at| if at == bearer { attrs } else { ir.dictionary_attr(&[]) })
        });
        function.set_attr(name, ir.array_attr(&spread.collect::<Vec<_>>()));
    }
}

/// The memrefs of one function.
#[derive(Default)]
pub struct Memrefs<'ir> {
    /// The parts of each.
    known: FxHashMap<Value<'ir>, Vec<Value<'ir>>>,
    replaced: Vec<Op<'ir>>,
}

impl<'ir> Memrefs<'ir> {
    /// The values that stand for `value`.
    pub fn parts(&self, value: Value<'ir>) -> Vec<Value<'ir>> {
        self.known.get(&value).cloned().unwrap_or_else(|| vec![value])
    }

    /// Records the parts of `memref`, and puts constants for those that its type tells.
    fn define(&mut self, b: Builder<'ir>, memref: Value<'ir>, parts: Vec<Value<'ir>>) -> Option<()> {
        let ty = memref.ty();
        let parts = if ty.shape().is_some() { Strided::from_parts(&parts).of_type(b, ty)?.parts() } else { parts };
        self.known.insert(memref, parts);
        Some(())
    }

    fn visit_region(&mut self, region: Region<'ir>) -> Result<(), Vec<Message>> {
        let mut blocks = region.blocks();
        if blocks.len() > 1 {
            remove_unreachable_blocks(region);
            let cfg = Cfg::new(region);
            blocks = cfg.graph.order().iter().map(|&node| cfg.block(node)).collect();
        }
        for block in blocks {
            let ops = block.ops();
            self.spread_arguments(block).ok_or_else(|| refusal(block.parent(), NO_STRIDES))?;
            ops.into_iter().try_for_each(|op| self.visit(op))?;
        }
        Ok(())
    }

    fn spread_arguments(&mut self, block: Block<'ir>) -> Option<()> {
        let b = Builder::at_start(block);
        for argument in block.arguments().into_iter().filter(|it| is_compound(it.ty())) {
            let (ty, types) = (argument.ty(), part_types(argument.ty()));
            argument.set_type(types[0]);
            let added = types[1..].iter().zip(argument.position() + 1..).map(|(&ty, at)| block.insert_argument(at, ty));
            let parts = std::iter::once(argument).chain(added).collect();
            if ty.is_memref() {
                // The argument has become the first part, so the old ops need something else to refer to.
                let stand_in = b.poison(ty);
                argument.replace_uses(stand_in);
                self.replaced.extend(stand_in.op());
                self.define(b, stand_in, parts)?;
            }
        }
        Some(())
    }

    fn visit(&mut self, op: Op<'ir>) -> Result<(), Vec<Message>> {
        let touches_memrefs = op.operands().iter().any(|operand| self.known.contains_key(operand))
            || op.results().iter().any(|result| is_compound(result.ty()));
        if !touches_memrefs {
            return op.regions().into_iter().try_for_each(|region| self.visit_region(region));
        }
        let (b, dialect) = (Builder::before(op), op.name().split('.').next());
        let results = if matches!(dialect, Some("func" | "cf" | "loop")) {
            let passer = self.pass_parts(op);
            passer.regions().into_iter().try_for_each(|region| self.visit_region(region))?;
            passer.results()
        } else {
            self.replace_op(b, op).ok_or_else(|| refusal(op, "cannot be lowered for these types"))?
        };
        let mut results = results.into_iter();
        for old in op.results() {
            let mut parts: Vec<_> = results.by_ref().take(part_types(old.ty()).len()).collect();
            if !old.ty().is_memref() {
                old.replace_uses(parts[0]);
                continue;
            }
            if old.ty().shape().is_none() && op.name().starts_with("func.call") && op.attr(PASSES_ON).is_none() {
                parts[1] = receive_words(b, parts[0], parts[1]);
            }
            self.define(b, old, parts).ok_or_else(|| refusal(op, NO_STRIDES))?;
        }
        self.replaced.push(op);
        Ok(())
    }

    /// Makes the op that does what `op` does with the parts of its memrefs, and moves the regions there.
    fn pass_parts(&self, op: Op<'ir>) -> Op<'ir> {
        let (b, ir) = (Builder::before(op), op.ir());
        let mut operands: Vec<_> = op.operands().into_iter().map(|operand| self.parts(operand)).collect();
        if matches!(op.name(), "func.return" | "loop.return") && op.attr(PASSES_ON).is_none() {
            for (operand, parts) in op.operands().into_iter().zip(&mut operands) {
                if operand.ty().is_memref() && operand.ty().shape().is_none() {
                    parts[1] = send_words(op, parts[0], parts[1]);
                }
            }
        }
        // Both attributes count operands, and their groups end with the last operand.
        let mut attrs = op.attrs();
        for (_, attr) in attrs.iter_mut().filter(|it| matches!(it.0, "operandSegmentSizes" | "case_operand_segments")) {
            let mut widths = operands.iter().rev().map(|parts| parts.len() as i32);
            let sizes = attr.as_int_array().unwrap_or_default().into_iter().rev();
            let sizes: Vec<i32> = sizes.map(|size| widths.by_ref().take(size as usize).sum()).collect();
            *attr = ir.i32_array_attr(&sizes.into_iter().rev().collect::<Vec<_>>());
        }
        attrs.retain(|attr| !matches!(attr.0, "arg_attrs" | "res_attrs"));
        let passer = b.create(NewOp {
            name: op.name(),
            operands: &operands.concat(),
            results: &all_part_types(&op.result_types()),
            attrs: &attrs,
            successors: &op.successors(),
            regions: op.region_count(),
        });
        passer.regions().into_iter().zip(op.regions()).for_each(|(new, old)| new.take_blocks(old));
        passer
    }
}

const NO_STRIDES: &str = "has a memref whose layout is not strided; run upstream's `normalize-memrefs` first";

/// Whether the type is or may hold a memref.
fn is_compound(ty: Type) -> bool {
    ty.is_memref() || ty.signature().is_some()
}

/// The number of words that describe a memref of this rank, and the bytes of each.
fn word_count<'ir>(b: Builder<'ir>, rank: Value<'ir>) -> (Value<'ir>, u64) {
    (b.binary_with(BinaryOp::Add, b.add(rank, rank), FIRST_SIZE as i64), element_stride(b.ir().size_type()))
}

/// The words of an unranked memref leave a function on the heap, as its frame ends.
fn send_words<'ir>(exit: Op<'ir>, rank: Value<'ir>, words: Value<'ir>) -> Value<'ir> {
    let b = Builder::before(exit);
    let (count, stride) = word_count(b, rank);
    let copy = Alloc::build(b, count, stride, false, &site_of(exit)).start();
    CopyElements::build(b, copy, words, count, stride);
    copy
}

/// The caller takes them into its own frame.
fn receive_words<'ir>(b: Builder<'ir>, rank: Value<'ir>, words: Value<'ir>) -> Value<'ir> {
    let (count, stride) = word_count(b, rank);
    let copy = alloca(b, count, b.ir().size_type(), stride);
    CopyElements::build(b, copy, words, count, stride);
    Free::build(b, words);
    copy
}
