// Brings LLVM IR into MLIR, which the C API cannot. `src/llvm.rs` wraps it for Rust.

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "mlir/CAPI/IR.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"

using namespace llvm;

namespace {
// Declares in a module each global that a copied body refers to.
struct Declarer final : ValueMaterializer {
  Module &module;
  explicit Declarer(Module &module) : module(module) {}

  Value *materialize(Value *value) override {
    auto *global = dyn_cast<GlobalValue>(value);
    if (!global)
      return nullptr;
    auto linkage = GlobalValue::ExternalLinkage;
    if (auto *type = dyn_cast<FunctionType>(global->getValueType()))
      return Function::Create(type, linkage, global->getAddressSpace(), global->getName(), &module);
    return new GlobalVariable(module, Type::getInt8Ty(module.getContext()), false, linkage, nullptr, global->getName(),
                              nullptr, global->getThreadLocalMode(), global->getAddressSpace());
  }
};

Function *copyInto(Module &module, Function &original) {
  Declarer declarer(module);
  auto *copy = cast<Function>(declarer.materialize(&original));
  ValueToValueMapTy map;
  map[&original] = copy;
  for (auto [from, to] : zip(original.args(), copy->args()))
    map[&from] = &to;
  for (BasicBlock &block : original)
    map[&block] = CloneBasicBlock(&block, map, "", copy);
  stripDebugInfo(*copy);
  ValueMapper mapper(map, RF_NoModuleLevelChanges, nullptr, &declarer);
  for (Instruction &instruction : instructions(copy))
    mapper.remapInstruction(instruction);
  if (original.hasPersonalityFn())
    copy->setPersonalityFn(mapper.mapConstant(*original.getPersonalityFn()));
  return copy;
}

// Debug locations are the one mark that survives the way into MLIR and back.
void numberInstructions(Function &function) {
  DIBuilder builder(*function.getParent());
  DIFile *file = builder.createFile("instruction", "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "", true, "", 0);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  auto *scope = builder.createFunction(file, "f", "", file, 0, type, 0, DINode::FlagZero, DISubprogram::SPFlagDefinition);
  function.setSubprogram(scope);
  unsigned line = 0;
  for (Instruction &instruction : instructions(function))
    instruction.setDebugLoc(DILocation::get(function.getContext(), ++line, 0, scope));
  builder.finalize();
}
} // namespace

extern "C" {

MlirOperation latheImportFunction(MlirContext context, Function *function) {
  if (any_of(*function, [](BasicBlock &block) { return block.hasAddressTaken(); }))
    return {nullptr};
  auto module = std::make_unique<Module>("", function->getContext());
  module->setDataLayout(function->getDataLayout());
  module->setTargetTriple(function->getParent()->getTargetTriple());
  numberInstructions(*copyInto(*module, *function));
  mlir::registerLLVMDialectImport(*unwrap(context));
  unwrap(context)->getOrLoadDialect("dlti");
  auto imported = mlir::translateLLVMIRToModule(std::move(module), unwrap(context), /*emitExpensiveWarnings=*/false,
                                                /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false,
                                                /*preferUnregisteredIntrinsics=*/false,
                                                /*importStructsAsLiterals=*/true);
  return wrap(imported.release().getOperation());
}

// Returns false if `work` ends in a fatal signal.
bool latheSurvive(void (*work)(void *), void *data) {
  CrashRecoveryContext::Enable();
  return CrashRecoveryContext().RunSafely([=] { work(data); });
}
}
