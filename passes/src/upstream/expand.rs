//! Which of upstream's passes a module needs. Each costs more than all of the raising, so none runs without an op for it.

use lathe_ir::{Message, Module, Op, Type};

/// When a step runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Before accesses are guarded: what is left of them afterwards is loads, stores and views.
    ToAccesses,
    /// After that, for what only the LLVM dialect can express.
    ToLlvm,
}

/// The steps, in the order in which they run. Each may leave ops for a later one.
#[derive(Clone, Copy)]
enum Step {
    Bufferization,
    Linalg,
    Forall,
    Realloc,
    Reshape,
    Masks,
    Reductions,
    Transfers,
    Affine,
    Complex,
    Powers,
    Clamps,
    Libm,
    Vectors,
    Branches,
    Atomics,
    Views,
    Memrefs,
}

impl Step {
    const TO_ACCESSES: &[Self] = &[
        Self::Bufferization,
        Self::Linalg,
        Self::Forall,
        Self::Realloc,
        Self::Reshape,
        Self::Masks,
        Self::Reductions,
        Self::Transfers,
        Self::Affine,
    ];
    const TO_LLVM: &[Self] = &[
        Self::Complex,
        Self::Powers,
        Self::Clamps,
        Self::Libm,
        Self::Vectors,
        Self::Branches,
        Self::Atomics,
        Self::Views,
        Self::Memrefs,
    ];

    fn passes(self, index_bits: u32) -> String {
        match self {
            Self::Bufferization => "convert-bufferization-to-memref",
            Self::Linalg => "convert-linalg-to-loops",
            Self::Forall => "scf-forall-to-for",
            Self::Realloc => "expand-realloc",
            Self::Reshape => "memref-expand",
            Self::Masks => "func.func(lower-vector-mask)",
            Self::Reductions => "func.func(lower-vector-multi-reduction)",
            Self::Transfers => "convert-vector-to-scf{full-unroll}",
            Self::Affine => "lower-affine",
            Self::Views => "expand-strided-metadata,lower-affine",
            Self::Complex => "convert-complex-to-standard,convert-complex-to-llvm",
            Self::Powers => "convert-math-to-funcs",
            Self::Clamps => "math-expand-ops{ops=clampf}",
            Self::Libm => "convert-math-to-llvm,convert-math-to-libm",
            Self::Vectors => "convert-vector-to-llvm",
            Self::Branches => "convert-scf-to-cf",
            // The body of an atomic update is lowered only if it is in the LLVM dialect already.
            Self::Atomics => {
                return format!("convert-math-to-llvm,convert-arith-to-llvm{{index-bitwidth={index_bits}}}");
            }
            Self::Memrefs => return format!("finalize-memref-to-llvm{{index-bitwidth={index_bits}}}"),
        }
        .to_owned()
    }

    /// The steps that `op` calls for.
    fn needed_by(op: Op) -> &'static [Self] {
        let (dialect, name) = op.name().split_once('.').unwrap_or_default();
        let has_branches = || op.region(0).entry().next().is_some();
        let is_scalar = |ty: Type| ty.element().bits().is_some();
        match (dialect, name) {
            ("bufferization", _) => &[Self::Bufferization],
            ("linalg", _) => &[Self::Linalg],
            ("affine", _) => &[Self::Affine],
            ("complex", _) => &[Self::Complex],
            ("scf", "forall") => &[Self::Forall],
            ("scf", "execute_region") if has_branches() => &[Self::Branches],
            ("math", "ipowi") => &[Self::Powers],
            ("math", "fpowi") if op.operand(1).ty().element().bits() != Some(32) => &[Self::Powers],
            ("math", "clampf") => &[Self::Clamps],
            ("math", "acosh" | "asinh" | "atanh" | "cbrt" | "erf" | "erfc") => &[Self::Libm],
            ("vector", "print") if op.operands().iter().any(|value| value.ty().is_vector()) => &[Self::Transfers],
            ("vector", "print") => &[],
            ("vector", "mask") => &[Self::Masks],
            ("vector", "multi_reduction") => &[Self::Reductions],
            ("vector", "transfer_read" | "transfer_write") => &[Self::Transfers, Self::Vectors],
            ("vector", _) => &[Self::Vectors],
            ("memref", "realloc") => &[Self::Realloc],
            ("memref", "reshape") => &[Self::Reshape, Self::Memrefs],
            ("memref", "subview" | "collapse_shape" | "expand_shape") => &[Self::Views],
            ("memref", "generic_atomic_rmw") => &[Self::Branches, Self::Atomics, Self::Memrefs],
            ("memref", "atomic_rmw") => &[Self::Memrefs],
            ("memref", "alloc" | "alloca" | "view") if !is_scalar(op.result(0).ty()) => &[Self::Memrefs],
            ("memref", "load" | "copy") if !is_scalar(op.operand(0).ty()) => &[Self::Memrefs],
            ("memref", "store") if !is_scalar(op.operand(1).ty()) => &[Self::Memrefs],
            ("memref", "copy") if op.operands().iter().any(|it| it.ty().shape().is_none()) => &[Self::Memrefs],
            ("memref", "global") if !op.attr("type").and_then(|it| it.as_type()).is_some_and(is_scalar) => {
                &[Self::Memrefs]
            }
            _ => &[],
        }
    }
}

/// What a module holds of upstream's dialects and types.
pub struct Survey {
    /// A bit for each [`Step`] that some op calls for.
    steps: u32,
    has_upstream: bool,
    has_tensors: bool,
}

impl Survey {
    pub fn of(module: &Module) -> Self {
        let mut survey = Self { steps: 0, has_upstream: false, has_tensors: false };
        for op in module.op().walk() {
            survey.steps = Step::needed_by(op).iter().fold(survey.steps, |steps, &step| steps | 1 << step as u32);
            let name = op.name();
            survey.has_upstream |= matches!(name, "cf.assert" | "cf.switch")
                || super::floats::is_unselectable(op)
                || ["scf.", "memref.", "vector."].iter().any(|it| name.starts_with(it));
            (0..op.result_count()).for_each(|at| survey.note(op.result(at).ty()));
            if name == "func.func" {
                survey.has_upstream |= op.attr(super::C_INTERFACE).is_some();
                op.attr("function_type").and_then(|ty| ty.as_type()).into_iter().for_each(|ty| survey.note(ty));
            }
        }
        survey
    }

    fn note(&mut self, ty: Type) {
        self.has_upstream |= ty.is_memref() || super::integers::raised(ty) != ty;
        self.has_tensors |= ty.is_tensor();
        if let Some((inputs, results)) = ty.signature() {
            inputs.into_iter().chain(results).for_each(|ty| self.note(ty));
        }
    }

    /// Whether there is nothing to do.
    pub fn is_raised(&self) -> bool {
        self.steps == 0 && !self.has_upstream && !self.has_tensors
    }

    pub fn has_tensors(&self) -> bool {
        self.has_tensors
    }

    fn needs(&self, step: Step) -> bool {
        self.steps & 1 << step as u32 != 0
    }

    /// Runs the steps of `phase` that the module needs.
    pub fn expand(&mut self, module: &mut Module, phase: Phase) -> Result<(), Vec<Message>> {
        for &step in if phase == Phase::ToAccesses { Step::TO_ACCESSES } else { Step::TO_LLVM } {
            // Only upstream's own lowering of memrefs needs its expansion of views.
            if self.needs(step) && (!matches!(step, Step::Views) || self.needs(Step::Memrefs)) {
                module.run_upstream(&step.passes(module.ir().context().index_bits()))?;
                *self = Self::of(module);
            }
        }
        Ok(())
    }
}
