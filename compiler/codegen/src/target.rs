//! From what the user asked for to a [`Target`], and what the optimiser should know about it.

use std::fmt;

use lathe_base::Target;

use crate::llvm::{self, Level, Machine};

/// The processor families that Lathe tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    Aarch64,
    /// 32-bit little-endian ARM, in either instruction set.
    Arm,
    Other,
}

impl Architecture {
    /// The family of a normalised triple.
    pub fn of(triple: &str) -> Self {
        match triple.split('-').next().unwrap_or_default() {
            "x86_64" | "amd64" => Self::X86_64,
            "aarch64" | "arm64" => Self::Aarch64,
            name if (name.starts_with("arm") || name.starts_with("thumb")) && !name.contains("eb") => Self::Arm,
            _ => Self::Other,
        }
    }

    /// The family that this process runs on.
    pub fn host() -> Self {
        Self::of(&llvm::default_triple())
    }
}

/// A target or CPU that cannot be compiled for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetError {
    UnknownTriple(String),
    UnknownCpu { cpu: String, triple: String },
    NativeIsForeign { triple: String },
    PointerWidth { triple: String, bits: u32 },
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownTriple(name) => {
                write!(f, "unknown target `{name}`; use x86_64, aarch64, armv7 or a triple that LLVM knows")
            }
            Self::UnknownCpu { cpu, triple } => write!(f, "`{cpu}` is not a CPU of the target {triple}"),
            Self::NativeIsForeign { triple } => {
                write!(f, "`--cpu native` is this machine's CPU, which does not run {triple}")
            }
            Self::PointerWidth { triple, bits } => {
                write!(f, "{triple} has {bits}-bit pointers, and Lathe needs 32 or 64")
            }
        }
    }
}

impl std::error::Error for TargetError {}

const ARMV7: &str = "armv7-unknown-linux-gnueabihf";

/// The target for a triple or its short name (the host's by default), and a CPU's name or `native` (the baseline by
/// default).
pub fn resolve_target(name: Option<&str>, cpu: Option<&str>) -> Result<Target, TargetError> {
    let triple = match name {
        None => llvm::default_triple().replace("-pc-linux", "-unknown-linux"),
        Some(short @ ("x86_64" | "aarch64")) => format!("{short}-unknown-linux-gnu"),
        Some("armv7") => ARMV7.to_owned(),
        Some(triple) => llvm::normalize_triple(triple),
    };
    let machine = Machine::new(&triple, "", "", Level::Quick)
        .map_err(|_| TargetError::UnknownTriple(name.unwrap_or(&triple).to_owned()))?;
    let pointer_bits = machine.pointer_bits();
    if !matches!(pointer_bits, 32 | 64) {
        return Err(TargetError::PointerWidth { triple, bits: pointer_bits });
    }
    let architecture = Architecture::of(&triple);
    let (cpu, features) = match cpu {
        Some("native") if architecture != Architecture::host() => return Err(TargetError::NativeIsForeign { triple }),
        Some("native") => (llvm::host_cpu(), sorted(&llvm::host_features())),
        // LLVM leaves NEON out where a chip's maker may. GCC and Clang assume it.
        Some(cpu) if architecture == Architecture::Arm && (cpu.starts_with("cortex-a") || cpu == "krait") => {
            (cpu.to_owned(), "+neon".to_owned())
        }
        Some(cpu) => (cpu.to_owned(), String::new()),
        None if architecture == Architecture::X86_64 => ("x86-64".to_owned(), String::new()),
        // Debian's armhf: 16 double registers, and no NEON.
        None if triple == ARMV7 => (String::new(), "+vfp3,-d32,-neon".to_owned()),
        None => (String::new(), String::new()),
    };
    // LLVM takes gathers and scatters for cheap. On Zen, and on Intel with current microcode, single loads are faster.
    let has_gathers = architecture == Architecture::X86_64 && cpu != "x86-64";
    let tuning = has_gathers.then_some("+prefer-no-gather,+prefer-no-scatter");
    let features = Vec::from_iter(features.split_terminator(',').chain(tuning)).join(",");
    let target = Target { triple, cpu, features, pointer_bits };
    match Features::of(&target) {
        Some(features) if architecture != Architecture::X86_64 || features.has("64bit") => Ok(target),
        _ => Err(TargetError::UnknownCpu { cpu: target.cpu, triple: target.triple }),
    }
}

/// LLVM lists the host's features in hash order, and the list is part of each cache key.
fn sorted(features: &str) -> String {
    let mut features: Vec<_> = features.split(',').collect();
    features.sort_unstable();
    features.join(",")
}

/// Every feature that a target has, the implied ones included.
struct Features(Vec<String>);

impl Features {
    fn of(target: &Target) -> Option<Self> {
        llvm::initialize();
        lathe_ir::cpu_features(&target.triple, &target.cpu, &target.features).map(Self)
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|feature| feature == name)
    }
}

/// What the optimiser needs to know of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetFacts {
    /// The width of a vector register, or 0 if there is none.
    pub vector_bits: u32,
    pub vector_registers: u32,
    /// Whether vector floats round as scalar ones do. 32-bit ARM flushes subnormals.
    pub exact_float_vectors: bool,
    /// Whether the processor repeats a loop for a given count by itself.
    pub hardware_loops: bool,
}

/// The facts of a target that [`resolve_target`] returned.
pub fn target_facts(target: &Target) -> TargetFacts {
    let features = Features::of(target).expect("the target was resolved");
    let architecture = Architecture::of(&target.triple);
    let (vector_bits, vector_registers) = match architecture {
        Architecture::X86_64 if features.has("avx512bw") => (512, 32),
        Architecture::X86_64 if features.has("avx2") => (256, 16),
        Architecture::X86_64 => (128, 16),
        Architecture::Aarch64 if features.has("neon") => (128, 32),
        Architecture::Arm if features.has("neon") => (128, 16),
        Architecture::Arm if features.has("mve") => (128, 8),
        _ => (0, 0),
    };
    TargetFacts {
        vector_bits,
        vector_registers,
        exact_float_vectors: !features.has("mve") && (architecture == Architecture::Aarch64 || !features.has("neon")),
        hardware_loops: features.has("lob"),
    }
}
