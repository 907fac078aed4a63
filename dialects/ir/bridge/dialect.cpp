// Registers dialects, ops and types whose behaviour lives in Rust. Nothing here knows a particular op.
// MLIR's own dynamic ops would not do: they cannot have traits, so none can be a terminator.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <mutex>

using namespace mlir;

namespace {
// The bits of `Trait::bit` in `src/kit/definition.rs`.
enum : uint32_t { Terminator = 1, Pure = 2, Reads = 4, Writes = 8, Allocates = 16, Recursive = 32, Branch = 64 };

struct Parser {
  OpAsmParser &text;
  OperationState &state;
  SmallVector<OpAsmParser::UnresolvedOperand> names;
};
} // namespace

// Defined in `src/kit/hooks.rs`.
extern "C" {
bool latheHookVerify(const void *definition, MlirOperation op, bool regionsAreVerified);
bool latheHookFold(MlirOperation op, MlirValue *values, MlirAttribute *attributes);
bool latheHookParse(const void *definition, MlirContext context, Parser *parser);
void latheHookPrint(const void *definition, MlirOperation op, OpAsmPrinter *printer);
bool latheHookVerifyType(const void *definition, MlirContext context, intptr_t count, const MlirAttribute *parameters,
                         void *emitError);
}

namespace {
struct RustDialect : ExtensibleDialect {
  using ExtensibleDialect::ExtensibleDialect;
  TypeIDAllocator ids;

  Type parseType(DialectAsmParser &parser) const override {
    StringRef name;
    Type type;
    if (succeeded(parser.parseKeyword(&name)) && !parseOptionalDynamicType(name, parser, type).has_value())
      parser.emitError(parser.getNameLoc(), "unknown type '") << name << "'";
    return type;
  }
  void printType(Type type, DialectAsmPrinter &printer) const override { (void)printIfDynamicType(type, printer); }
  Operation *materializeConstant(OpBuilder &builder, Attribute value, Type type, Location location) override {
    return getContext()->getLoadedDialect("arith")->materializeConstant(builder, value, type, location);
  }
};

struct RustOp : OperationName::Impl {
  const void *definition;
  uint32_t traits;

  RustOp(StringRef name, RustDialect *dialect, const void *definition, uint32_t traits)
      : Impl(StringAttr::get(dialect->getContext(), name), dialect, dialect->ids.allocate(), {}),
        definition(definition), traits(traits) {}

  static uint32_t traitsOf(Operation *op) {
    return static_cast<RustOp *>(static_cast<Impl *>(op->getName().getAsOpaquePointer()))->traits;
  }

  LogicalResult foldHook(Operation *op, ArrayRef<Attribute>, SmallVectorImpl<OpFoldResult> &results) final {
    SmallVector<MlirValue> values(op->getNumResults());
    SmallVector<MlirAttribute> attributes(op->getNumResults());
    if (values.empty() || !latheHookFold(wrap(op), values.data(), attributes.data()))
      return failure();
    for (auto [value, attribute] : llvm::zip(values, attributes))
      results.push_back(value.ptr ? OpFoldResult(unwrap(value)) : OpFoldResult(unwrap(attribute)));
    return success();
  }
  bool hasTrait(TypeID id) final {
    return (traits & Terminator && id == TypeID::get<OpTrait::IsTerminator>()) ||
           (traits & Recursive && id == TypeID::get<OpTrait::HasRecursiveMemoryEffects>());
  }
  OperationName::ParseAssemblyFn getParseAssemblyFn() final {
    return [this](OpAsmParser &text, OperationState &state) {
      Parser parser{text, state, {}};
      return ParseResult(success(latheHookParse(definition, wrap(text.getContext()), &parser)));
    };
  }
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) final {
    printer << op->getName();
    latheHookPrint(definition, wrap(op), &printer);
  }
  LogicalResult verifyInvariants(Operation *op) final { return success(latheHookVerify(definition, wrap(op), false)); }
  LogicalResult verifyRegionInvariants(Operation *op) final {
    for (unsigned at = 0; at < op->getNumSuccessors(); ++at)
      if (failed(detail::verifyBranchSuccessorOperands(op, at, cast<BranchOpInterface>(op).getSuccessorOperands(at))))
        return failure();
    return success(latheHookVerify(definition, wrap(op), true));
  }

  // There are no properties: every attribute lives in the op's dictionary.
  using Emit = function_ref<InFlightDiagnostic()>;
  void getCanonicalizationPatterns(RewritePatternSet &, MLIRContext *) final {}
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) final {}
  std::optional<Attribute> getInherentAttr(Operation *, StringRef) final { return std::nullopt; }
  void setInherentAttr(Operation *, StringAttr, Attribute) final {}
  void populateInherentAttrs(Operation *, NamedAttrList &) final {}
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &, Emit) final { return success(); }
  int getOpPropertyByteSize() final { return 0; }
  void initProperties(OperationName, OpaqueProperties, OpaqueProperties) final {}
  void deleteProperties(OpaqueProperties) final {}
  void populateDefaultProperties(OperationName, OpaqueProperties) final {}
  LogicalResult setPropertiesFromAttr(OperationName, OpaqueProperties, Attribute, Emit emitError) final {
    return emitError() << "this op has no properties";
  }
  Attribute getPropertiesAsAttr(Operation *) final { return {}; }
  void copyProperties(OpaqueProperties, OpaqueProperties) final {}
  bool compareProperties(OpaqueProperties, OpaqueProperties) final { return true; }
  llvm::hash_code hashProperties(OpaqueProperties) final { return {}; }
};

struct EffectsModel : MemoryEffectOpInterface::FallbackModel<EffectsModel> {
  void getEffects(Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) const {
    uint32_t traits = RustOp::traitsOf(op);
    if (traits & Reads)
      effects.emplace_back(MemoryEffects::Read::get());
    if (traits & Writes)
      effects.emplace_back(MemoryEffects::Write::get());
    if (traits & Allocates)
      for (OpResult result : op->getResults())
        effects.emplace_back(MemoryEffects::Allocate::get(), result);
  }
};

struct SpeculationModel : ConditionallySpeculatable::FallbackModel<SpeculationModel> {
  Speculation::Speculatability getSpeculatability(Operation *) const { return Speculation::Speculatable; }
};

// The last operand groups go to the successors, one group each.
struct BranchModel : BranchOpInterface::FallbackModel<BranchModel> {
  SuccessorOperands getSuccessorOperands(Operation *op, unsigned successor) const {
    NamedAttribute groups = *op->getAttrDictionary().getNamed("operandSegmentSizes");
    ArrayRef<int32_t> sizes = cast<DenseI32ArrayAttr>(groups.getValue());
    unsigned group = sizes.size() - op->getNumSuccessors() + successor, start = 0;
    for (int32_t size : sizes.take_front(group))
      start += size;
    return SuccessorOperands(MutableOperandRange(op, start, sizes[group], {{group, groups}}));
  }
  std::optional<BlockArgument> getSuccessorBlockArgument(Operation *op, unsigned operand) const {
    for (unsigned at = 0; at < op->getNumSuccessors(); ++at)
      if (auto argument = detail::getBranchSuccessorArgument(getSuccessorOperands(op, at), operand, op->getSuccessor(at)))
        return argument;
    return std::nullopt;
  }
  Block *getSuccessorForOperands(Operation *, ArrayRef<Attribute>) const { return nullptr; }
  bool areTypesCompatible(Operation *, Type lhs, Type rhs) const { return lhs == rhs; }
};
} // namespace

extern "C" {

RustDialect *latheDialectLoad(MlirContext raw, MlirStringRef name) {
  static std::mutex mutex;
  static auto *ids = new llvm::StringMap<SelfOwningTypeID>;
  MLIRContext *context = unwrap(raw);
  std::lock_guard<std::mutex> lock(mutex);
  TypeID id = (*ids)[unwrap(name)];
  auto create = [&] { return std::make_unique<RustDialect>(unwrap(name), context, id); };
  return static_cast<RustDialect *>(context->getOrLoadDialect(unwrap(name), id, create));
}

void latheDialectAddOp(RustDialect *dialect, MlirStringRef name, const void *definition, uint32_t traits) {
  auto op = std::make_unique<RustOp>(unwrap(name), dialect, definition, traits);
  if (traits & (Pure | Reads | Writes | Allocates))
    op->getInterfaceMap().insertModels<EffectsModel>();
  if (traits & Pure)
    op->getInterfaceMap().insertModels<SpeculationModel>();
  if (traits & Branch)
    op->getInterfaceMap().insertModels<BranchModel>();
  RegisteredOperationName::insert(std::move(op), {});
}

DynamicTypeDefinition *latheDialectAddType(RustDialect *dialect, MlirStringRef name, const void *definition) {
  auto verify = [=](RustOp::Emit emitError, ArrayRef<Attribute> parameters) {
    auto raw = llvm::map_to_vector(parameters, [](Attribute parameter) { return wrap(parameter); });
    return success(latheHookVerifyType(definition, wrap(dialect->getContext()), raw.size(), raw.data(), &emitError));
  };
  dialect->registerDynamicType(DynamicTypeDefinition::get(unwrap(name), dialect, verify));
  return dialect->lookupTypeDefinition(unwrap(name));
}

void latheEmitError(RustOp::Emit *emitError, MlirStringRef message) { (*emitError)() << unwrap(message).str(); }

MlirType latheTypeGet(DynamicTypeDefinition *definition, intptr_t count, const MlirAttribute *parameters) {
  SmallVector<Attribute> storage;
  return wrap(Type(DynamicType::get(definition, unwrapList(count, parameters, storage))));
}

// Returns the parameters as an array attribute, or null for a type of another definition.
MlirAttribute latheTypeParameters(MlirType raw, DynamicTypeDefinition *definition) {
  Type type = unwrap(raw);
  if (!DynamicType::isa(type, definition))
    return {nullptr};
  return wrap(Attribute(ArrayAttr::get(type.getContext(), cast<DynamicType>(type).getParams())));
}

void lathePrintText(OpAsmPrinter *printer, MlirStringRef text) { *printer << unwrap(text); }
void lathePrintValue(OpAsmPrinter *printer, MlirValue value) { printer->printOperand(unwrap(value)); }
void lathePrintType(OpAsmPrinter *printer, MlirType type) { printer->printType(unwrap(type)); }
void lathePrintAttribute(OpAsmPrinter *printer, MlirAttribute value) { printer->printAttribute(unwrap(value)); }
void lathePrintSuccessor(OpAsmPrinter *printer, MlirBlock block) { printer->printSuccessor(unwrap(block)); }
void lathePrintRegion(OpAsmPrinter *printer, MlirRegion region, bool arguments, bool terminators) {
  printer->printRegion(*unwrap(region), arguments, terminators);
}
void lathePrintOtherAttributes(OpAsmPrinter *printer, MlirOperation op, intptr_t count, const MlirStringRef *printed) {
  SmallVector<StringRef> storage;
  printer->printOptionalAttrDictWithKeyword(unwrap(op)->getAttrs(), unwrapList(count, printed, storage));
}

bool latheParseOptionalLiteral(Parser *parser, MlirStringRef literal) {
  using Method = ParseResult (AsmParser::*)();
  Method method = llvm::StringSwitch<Method>(unwrap(literal))
                      .Case("(", &AsmParser::parseOptionalLParen)
                      .Case(")", &AsmParser::parseOptionalRParen)
                      .Case("[", &AsmParser::parseOptionalLSquare)
                      .Case("]", &AsmParser::parseOptionalRSquare)
                      .Case("<", &AsmParser::parseOptionalLess)
                      .Case(">", &AsmParser::parseOptionalGreater)
                      .Case(",", &AsmParser::parseOptionalComma)
                      .Case(":", &AsmParser::parseOptionalColon)
                      .Case("=", &AsmParser::parseOptionalEqual)
                      .Case("*", &AsmParser::parseOptionalStar)
                      .Case("+", &AsmParser::parseOptionalPlus)
                      .Case("->", &AsmParser::parseOptionalArrow)
                      .Default(nullptr);
  return succeeded(method ? (parser->text.*method)() : parser->text.parseOptionalKeyword(unwrap(literal)));
}

// Returns the number of the value name that comes next: -1 if none does, and -2 after an error.
intptr_t latheParseOptionalName(Parser *parser) {
  OpAsmParser::UnresolvedOperand name;
  OptionalParseResult result = parser->text.parseOptionalOperand(name);
  if (!result.has_value() || failed(*result))
    return result.has_value() ? -2 : -1;
  parser->names.push_back(name);
  return parser->names.size() - 1;
}

MlirType latheParseType(Parser *parser) {
  Type type;
  return wrap(succeeded(parser->text.parseType(type)) ? type : Type());
}

MlirAttribute latheParseAttribute(Parser *parser) {
  Attribute attribute;
  return wrap(succeeded(parser->text.parseAttribute(attribute)) ? attribute : Attribute());
}

bool latheParseNumber(Parser *parser, uint64_t *number) { return succeeded(parser->text.parseInteger(*number)); }

// Unlike `latheParseAttribute`, this leaves a `: type` that follows the string alone.
MlirAttribute latheParseString(Parser *parser) {
  std::string text;
  return wrap(succeeded(parser->text.parseString(&text)) ? parser->text.getBuilder().getStringAttr(text) : Attribute());
}

bool latheParseSuccessor(Parser *parser) {
  return succeeded(parser->text.parseSuccessor(parser->state.successors.emplace_back()));
}

MlirRegion latheParserRegion(Parser *parser, intptr_t index) {
  while (intptr_t(parser->state.regions.size()) <= index)
    parser->state.addRegion();
  return wrap(parser->state.regions[index].get());
}

bool latheParseRegion(Parser *parser, MlirRegion region, intptr_t count, const intptr_t *names, const MlirType *types) {
  SmallVector<OpAsmParser::Argument> arguments(count);
  for (intptr_t at = 0; at < count; ++at) {
    arguments[at].ssaName = parser->names[names[at]];
    arguments[at].type = unwrap(types[at]);
  }
  return succeeded(parser->text.parseRegion(*unwrap(region), arguments));
}

bool latheParseOtherAttributes(Parser *parser) {
  return succeeded(parser->text.parseOptionalAttrDictWithKeyword(parser->state.attributes));
}

bool latheParserAddOperand(Parser *parser, intptr_t name, MlirType type) {
  return succeeded(parser->text.resolveOperand(parser->names[name], unwrap(type), parser->state.operands));
}
void latheParserAddResult(Parser *parser, MlirType type) { parser->state.addTypes(unwrap(type)); }
void latheParserAddAttribute(Parser *parser, MlirStringRef name, MlirAttribute value) {
  parser->state.attributes.set(unwrap(name), unwrap(value));
}
MlirLocation latheParserLocation(Parser *parser) { return wrap(parser->state.location); }
void latheParserError(Parser *parser, MlirStringRef message) {
  parser->text.emitError(parser->text.getCurrentLocation(), unwrap(message).str());
}
}
