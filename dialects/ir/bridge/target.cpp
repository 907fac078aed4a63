// What LLVM's C API lacks about processors and code generation.

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"
#include "mlir/CAPI/Support.h"

using namespace llvm;

// Writes each enabled feature and a comma. Returns false if the triple or the CPU is unknown. See `src/target.rs`.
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

// The passes that write an object. The C API builds them anew for each module. `compiler/codegen` declares these.
struct Emitter {
  SmallString<0> bytes;
  raw_svector_ostream stream{bytes};
  legacy::PassManager passes;
};

extern "C" Emitter *latheEmitterCreate(TargetMachine *machine) {
  auto emitter = std::make_unique<Emitter>();
  if (machine->addPassesToEmitFile(emitter->passes, emitter->stream, nullptr, CodeGenFileType::ObjectFile))
    return nullptr;
  return emitter.release();
}

extern "C" MemoryBuffer *latheEmitterRun(Emitter *emitter, Module *module) {
  emitter->bytes.clear();
  emitter->passes.run(*module);
  return MemoryBuffer::getMemBufferCopy(emitter->bytes).release();
}

extern "C" void latheEmitterDestroy(Emitter *emitter) { delete emitter; }
