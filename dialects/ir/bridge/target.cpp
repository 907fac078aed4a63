// What LLVM knows of a processor and its C API does not tell. `src/target.rs` wraps it for Rust.

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "mlir/CAPI/Support.h"

using namespace llvm;

// Writes each enabled feature and a comma. Returns false if the triple or the CPU is unknown.
extern "C" bool latheCpuFeatures(MlirStringRef name, MlirStringRef cpu, MlirStringRef features,
                                 MlirStringCallback write, void *to) {
  Triple triple(unwrap(name));
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return false;
  // LLVM prints a warning for a CPU that it does not know, so the default one is asked first.
  std::unique_ptr<MCSubtargetInfo> info(target->createMCSubtargetInfo(triple, "", ""));
  if (!info || (cpu.length && !info->isCPUStringValid(unwrap(cpu))))
    return false;
  info.reset(target->createMCSubtargetInfo(triple, unwrap(cpu), unwrap(features)));
  for (const SubtargetFeatureKV &feature : info->getEnabledProcessorFeatures()) {
    write(wrap(StringRef(feature.Key)), to);
    write(wrap(StringRef(",")), to);
  }
  return true;
}
