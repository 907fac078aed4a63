// Generic queries and edits of the IR that MLIR's C API lacks. `src/ffi.rs` declares them for Rust.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

extern "C" {

MlirOperation latheParseModule(MlirContext context, MlirStringRef source, MlirStringRef name, bool verify) {
  ParserConfig config(unwrap(context), verify);
  return wrap(parseSourceString<ModuleOp>(unwrap(source), config, unwrap(name)).release().getOperation());
}

// Writes the name of each op of the loaded dialects, and a comma.
void latheContextOps(MlirContext context, MlirStringCallback write, void *to) {
  for (RegisteredOperationName name : unwrap(context)->getRegisteredOperations()) {
    write(wrap(name.getStringRef()), to);
    write(wrap(StringRef(",")), to);
  }
}

MlirOperation latheOpPrevious(MlirOperation op) { return wrap(unwrap(op)->getPrevNode()); }

MlirOperation latheBlockLast(MlirBlock block) {
  return wrap(unwrap(block)->empty() ? nullptr : &unwrap(block)->back());
}

// The C API gives one predecessor at a time, and walks the list for each.
void latheBlockPredecessors(MlirBlock block, MlirBlock *predecessors) {
  for (Block *predecessor : unwrap(block)->getPredecessors())
    *predecessors++ = wrap(predecessor);
}

MlirType latheTypeMember(MlirType type, int64_t at) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(unwrap(type)))
    return wrap(uint64_t(at) < array.getNumElements() ? array.getElementType() : Type());
  auto structure = dyn_cast<LLVM::LLVMStructType>(unwrap(type));
  return wrap(structure && uint64_t(at) < structure.getBody().size() ? structure.getBody()[at] : Type());
}

MlirAttribute latheOpAttributes(MlirOperation op) { return wrap(Attribute(unwrap(op)->getAttrDictionary())); }

bool latheOpSetProperties(MlirOperation op, MlirAttribute dictionary) {
  return succeeded(unwrap(op)->setPropertiesFromAttribute(unwrap(dictionary), [&] { return unwrap(op)->emitOpError(); }));
}

uint64_t latheOpEquivalenceHash(MlirOperation op) {
  return OperationEquivalence::computeHash(unwrap(op), OperationEquivalence::directHashValue,
                                           OperationEquivalence::ignoreHashValue, OperationEquivalence::IgnoreLocations);
}

bool latheOpIsEquivalent(MlirOperation op, MlirOperation other) {
  return OperationEquivalence::isEquivalentTo(unwrap(op), unwrap(other), OperationEquivalence::IgnoreLocations);
}

bool latheOpIsTerminator(MlirOperation op) { return unwrap(op)->hasTrait<OpTrait::IsTerminator>(); }

void latheOpDropReferences(MlirOperation op) { unwrap(op)->dropAllReferences(); }

// Checks the op's own shape, which its interfaces and its folder assume.
bool latheOpIsWellFormed(MlirOperation op) { return succeeded(unwrap(op)->getName().verifyInvariants(unwrap(op))); }

// The bits are those of `Effects` in `src/effects.rs`. Nested ops are not included.
uint32_t latheOpEffects(MlirOperation raw) {
  enum : uint32_t { Reads = 1, Writes = 2, Allocates = 4, Unknown = 8, MayTrap = 16 };
  Operation *op = unwrap(raw);
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface)
    return op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ? MayTrap : Reads | Writes | Unknown | MayTrap;
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  uint32_t bits = isSpeculatable(op) ? 0u : MayTrap;
  for (auto &effect : effects)
    bits |= isa<MemoryEffects::Read>(effect.getEffect())       ? Reads
            : isa<MemoryEffects::Allocate>(effect.getEffect()) ? Allocates
                                                               : Writes;
  return bits;
}

// Writes each result as a value or an attribute. Returns their number, or -1 if the op does not fold.
intptr_t latheOpFold(MlirOperation op, MlirValue *values, MlirAttribute *attributes) {
  SmallVector<OpFoldResult> results;
  if (failed(unwrap(op)->fold(results)))
    return -1;
  for (auto [at, result] : llvm::enumerate(results)) {
    values[at] = wrap(dyn_cast<Value>(result));
    attributes[at] = wrap(dyn_cast<Attribute>(result));
  }
  return results.size();
}

// Returns the number of operands that go to a successor, or -1 if they are not simply its arguments.
intptr_t latheOpSuccessorOperands(MlirOperation op, intptr_t successor, intptr_t *start) {
  auto branch = dyn_cast<BranchOpInterface>(unwrap(op));
  if (!branch)
    return -1;
  SuccessorOperands operands = branch.getSuccessorOperands(successor);
  if (operands.getProducedOperandCount())
    return -1;
  *start = operands.empty() ? 0 : operands.getOperandIndex(0);
  return operands.size();
}

void latheOpSetSuccessorOperands(MlirOperation op, intptr_t successor, intptr_t count, const MlirValue *values) {
  SmallVector<Value> storage;
  auto operands = cast<BranchOpInterface>(unwrap(op)).getSuccessorOperands(successor);
  operands.getMutableForwardedOperands().assign(unwrapList(count, values, storage));
}
}
