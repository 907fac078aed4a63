//! A whole module of LLVM IR from another compiler, on its way through LLVM and, a function at a time, through MLIR.

use lathe_base::Target;
use lathe_ir::Place;

use crate::llvm::{Context, FileKind, Global, Level, Machine, Module};
use crate::optimize::STRENGTH_REDUCTION;
use crate::{Architecture, Effort};

/// LLVM's own simplification without the passes that rewrite loops' tests, after which a check no longer looks like one.
/// It inlines, builds SSA form, and takes the loads of lengths out of loops.
const PREPARATION: &str = "inferattrs,function(lower-expect,simplifycfg,sroa,early-cse),ipsccp,globalopt,\
    function(instcombine<no-verify-fixpoint>,simplifycfg),always-inline,\
    require<globals-aa>,function(invalidate<aa>),require<profile-summary>,\
    cgscc(devirt<4>(inline,function-attrs,argpromotion,function(\
        sroa,early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,\
        loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),simplifycfg,\
        loop(loop-idiom,loop-deletion,loop-unroll-full),\
        sroa,gvn,sccp,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,adce,memcpyopt,dse,\
        simplifycfg,instcombine<no-verify-fixpoint>))),\
    globaldce,name-anon-globals";

/// Why a file cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// LLVM's reader or verifier says this.
    Invalid(String),
    /// It makes LLVM's reader crash.
    Damaged,
    /// It is for this triple, whose processor is not the target's.
    Foreign(String),
}

/// A module that Lathe did not generate. Its functions keep their linkage, and the CPU that they name.
pub struct Existing<'c> {
    module: Module<'c>,
    machine: Machine,
    effort: Effort,
}

impl<'c> Existing<'c> {
    /// Reads text or bitcode.
    pub fn read(context: &'c Context, bytes: &[u8], target: &Target, effort: Effort) -> Result<Self, Unreadable> {
        let unreadable =
            |error: String| if error.is_empty() { Unreadable::Damaged } else { Unreadable::Invalid(error) };
        let mut module = Module::read(context, bytes).map_err(unreadable)?;
        let own = module.triple();
        let processor = |triple: &str| match Architecture::of(triple) {
            Architecture::Other => Err(triple.split('-').next().map(str::to_owned)),
            known => Ok(known),
        };
        if !own.is_empty() && processor(&own) != processor(&target.triple) {
            return Err(Unreadable::Foreign(own));
        }
        let level = if effort == Effort::None { Level::Quick } else { Level::Thorough };
        let triple = if own.is_empty() { &target.triple } else { &own };
        let machine = Machine::new(triple, &target.cpu, &target.features, level).map_err(Unreadable::Invalid)?;
        machine.adopt(&mut module);
        Ok(Self { module, machine, effort })
    }

    /// Brings the module into the form in which functions are imported, and names those that are worth it.
    pub fn prepare(&mut self) -> Result<Vec<String>, String> {
        if self.effort == Effort::None {
            return Ok(Vec::new());
        }
        self.machine.run_passes(&mut self.module, PREPARATION)?;
        let is_for_speed =
            |function: Global<'_>| !["optnone", "optsize", "minsize", "cold"].iter().any(|it| function.has_flag(it));
        Ok(self
            .module
            .functions()
            .filter(|&it| is_for_speed(it) && it.may_check_in_a_loop())
            .map(Global::name)
            .collect())
    }

    /// A function that [`prepare`](Self::prepare) named, in MLIR's LLVM dialect, unless MLIR cannot express it. The line
    /// of an op is a position in [`places`](Self::places), from 1.
    pub fn import(&self, name: &str, context: &lathe_ir::Context) -> Option<lathe_ir::Module> {
        self.module.function_named(name)?.import(context)
    }

    /// The source of each instruction of a function, where its debug information has that.
    pub fn places(&self, name: &str) -> Vec<Option<Place>> {
        self.module.function_named(name).map(Global::places).unwrap_or_default()
    }

    /// Gives a function the body that its import now has, and tells whether that worked. If not, it is as it was.
    pub fn export(&mut self, name: &str, source: &lathe_ir::Module) -> bool {
        self.module.transplant(name, source)
    }

    /// Runs all of LLVM's optimisations, as the module's own compiler would have.
    pub fn optimize(&mut self) -> Result<(), String> {
        self.machine
            .run_passes(&mut self.module, if self.effort == Effort::None { "default<O0>" } else { "default<O3>" })
    }

    /// Whether the module defines the function `name`.
    pub fn defines(&self, name: &str) -> bool {
        self.module.function_named(name).is_some_and(Global::is_defined)
    }

    /// The module as LLVM IR.
    pub fn text(&self) -> String {
        self.module.text()
    }

    /// Generates assembly or an object.
    pub fn emit(mut self, kind: FileKind) -> Result<Vec<u8>, String> {
        if self.effort != Effort::None {
            self.machine.run_passes(&mut self.module, &format!("function({STRENGTH_REDUCTION})"))?;
        }
        self.machine.emit(self.module, kind)
    }
}
