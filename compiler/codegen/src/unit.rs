//! One module on its way through LLVM.

use std::cell::RefCell;
use std::rc::Rc;

use lathe_base::Target;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Context, FileKind, Global, Level, Linkage, Machine, Module};
use crate::optimize::STRENGTH_REDUCTION;
use crate::stack_probe::arm_probe;
use crate::{Architecture, Effort, REPLACEABLE, TargetFacts, target_facts};

/// A module of LLVM IR for one target. A failure is LLVM's own message.
pub struct Unit<'c> {
    module: Module<'c>,
    backend: Rc<Backend>,
    effort: Effort,
}

impl<'c> Unit<'c> {
    /// Translates the module of one function. What it shares with other functions becomes visible to them, and to
    /// nothing outside the program. If MLIR cannot translate it, there is no unit, and MLIR's diagnostics say why.
    pub fn of_function(
        context: &'c Context,
        source: &lathe_ir::Module,
        symbol: &str,
        target: &Target,
        effort: Effort,
    ) -> Result<Option<Self>, String> {
        let Some(mut module) = Module::translate(context, source) else { return Ok(None) };
        let backend = Backend::of(target, effort.level())?;
        backend.machine.adopt(&mut module);
        for function in module.functions().filter(|function| function.is_defined()) {
            backend.describe(function);
            function.set_linkage(if function.name() == symbol { Linkage::Hidden } else { Linkage::Local });
        }
        for variable in module.variables() {
            if !variable.is_defined() && variable.name().starts_with("lathe.") {
                variable.set_linkage(Linkage::Hidden);
            } else if variable.is_defined() && !(variable.is_constant() && variable.is_local()) {
                // Each function that uses a variable brings its definition along.
                variable.set_linkage(Linkage::Shared);
            }
        }
        Ok(Some(Self { module, backend, effort }))
    }

    /// Links the [`bitcode`](Self::bitcode) of optimised functions, and hides all but `exports`.
    pub fn linked(
        context: &'c Context,
        parts: &[&[u8]],
        exports: &[String],
        target: &Target,
        effort: Effort,
    ) -> Result<Self, String> {
        let mut module = Module::empty(context);
        let backend = Backend::of(target, effort.level())?;
        backend.machine.adopt(&mut module);
        for part in parts {
            let part = Module::from_bitcode(context, part).ok_or("LLVM could not read its own bitcode")?;
            if !module.absorb(part) {
                return Err("two functions' modules could not be linked".to_owned());
            }
        }
        let exports: FxHashSet<_> = exports.iter().collect();
        for global in module.functions().chain(module.variables()).filter(|it| it.is_defined() && !it.is_local()) {
            global.set_linkage(match global.name() {
                name if !exports.contains(&name) => Linkage::Local,
                name if name == REPLACEABLE => Linkage::Replaceable,
                _ => Linkage::Exported,
            });
        }
        Ok(Self { module, backend, effort })
    }

    /// Runs the pass list of the unit's effort, and then does what the target needs for the code to be right.
    pub fn optimize(&mut self) -> Result<(), String> {
        let Backend { machine, target, facts } = &*self.backend;
        if self.module.functions().any(|function| function.name().starts_with("llvm.matrix.")) {
            machine.run_passes(&mut self.module, "function(lower-matrix-intrinsics)")?;
        }
        if let Some(passes) = self.effort.passes(*facts) {
            machine.run_passes(&mut self.module, &passes)?;
        }
        // The loop vectoriser knows about subnormals in sums and products, but not in comparisons, nor on MVE.
        if !facts.exact_float_vectors && self.module.has_float_vector_arithmetic() {
            machine.run_passes(&mut self.module, "function(scalarizer<load-store>)")?;
        }
        if self.effort == Effort::Full && Architecture::of(&target.triple) == Architecture::Arm {
            self.module.functions().collect::<Vec<_>>().into_iter().for_each(Global::split_off_early_returns);
        }
        if target.triple.starts_with("armv7-") {
            for function in self.module.functions() {
                arm_probe(function.stack_bytes()).inspect(|probe| function.set_prologue(probe));
            }
        }
        Ok(())
    }

    /// Runs LLVM's verifier.
    pub fn verify(&self) -> Result<(), String> {
        self.module.verify()
    }

    /// The names that the unit uses and does not define.
    pub fn undefined_symbols(&self) -> Vec<String> {
        let globals = self.module.functions().chain(self.module.variables());
        globals.filter(|global| !global.is_defined()).map(Global::name).collect()
    }

    /// The unit as LLVM bitcode.
    pub fn bitcode(&self) -> Vec<u8> {
        self.module.bitcode()
    }

    /// The unit as LLVM IR.
    pub fn text(&self) -> String {
        self.module.text()
    }

    /// Generates an object for [`merge`](crate::merge), which keeps one copy of the large data that several bring.
    pub fn emit_part(mut self) -> Result<Vec<u8>, String> {
        const LARGE: u64 = 128;
        self.module.variables().filter(|it| it.is_defined() && it.bytes() >= LARGE).for_each(Global::set_apart);
        self.reduce_strength()?;
        self.backend.machine.emit_another(self.module)
    }

    /// Generates assembly or an object.
    pub fn emit(mut self, kind: FileKind) -> Result<Vec<u8>, String> {
        self.reduce_strength()?;
        self.backend.machine.emit(self.module, kind)
    }

    fn reduce_strength(&mut self) -> Result<(), String> {
        let is_x86 = Architecture::of(&self.backend.target.triple) == Architecture::X86_64;
        let gains = |function: Global<'_>| {
            matches!(self.effort, Effort::Tuned | Effort::Full) && (!is_x86 || function.has_dear_address())
        };
        self.backend.machine.run_function_passes(&mut self.module, STRENGTH_REDUCTION, gains)
    }
}

/// A target machine, which is slow to set up and is therefore kept for the life of its thread.
struct Backend {
    machine: Rc<Machine>,
    target: Target,
    facts: TargetFacts,
}

impl Backend {
    fn of(target: &Target, level: Level) -> Result<Rc<Self>, String> {
        thread_local! {
            static BACKENDS: RefCell<FxHashMap<(Target, Level), Rc<Backend>>> = RefCell::default();
        }
        BACKENDS.with_borrow_mut(|backends| {
            let key = (target.clone(), level);
            if let Some(backend) = backends.get(&key) {
                return Ok(backend.clone());
            }
            let machine = Rc::new(Machine::new(&target.triple, &target.cpu, &target.features, level)?);
            let backend = Rc::new(Self { machine, target: target.clone(), facts: target_facts(target) });
            Ok(backends.entry(key).or_insert(backend).clone())
        })
    }

    /// Tells LLVM what holds for every function. `mustprogress` does not: a loop may run for ever.
    fn describe(&self, function: Global<'_>) {
        function.add_flag("nounwind");
        for (key, value) in [("target-cpu", &self.target.cpu), ("target-features", &self.target.features)] {
            if !value.is_empty() {
                function.add_setting(key, value);
            }
        }
        if matches!(Architecture::of(&self.target.triple), Architecture::X86_64 | Architecture::Aarch64) {
            // A large frame touches each of its pages in turn, so that it cannot jump over the guard page.
            function.add_setting("probe-stack", "inline-asm");
        }
        if self.facts.vector_bits == 512 {
            function.add_setting("prefer-vector-width", "512");
        }
    }
}
