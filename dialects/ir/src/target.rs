//! What LLVM knows of a processor.

use crate::ffi::{self, lend};

/// Every feature of a CPU, the implied ones included, after `features` such as `+avx2,-sse4a` are applied. `None` if
/// the CPU is unknown, or the triple's target has not been registered with LLVM.
pub fn cpu_features(triple: &str, cpu: &str, features: &str) -> Option<Vec<String>> {
    let mut is_known = false;
    let list = ffi::collect_text(|write, to| {
        is_known = unsafe { ffi::latheCpuFeatures(lend(triple), lend(cpu), lend(features), write, to) };
    });
    is_known.then(|| list.split_terminator(',').map(str::to_owned).collect())
}
