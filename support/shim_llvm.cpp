#include "support/shim_llvm.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>

using namespace mlir;

bool shim_llvm_is_array(MlirType type) {
  return isa<LLVM::LLVMArrayType>(unwrap(type));
}

uint64_t shim_llvm_array_length(MlirType array) {
  return cast<LLVM::LLVMArrayType>(unwrap(array)).getNumElements();
}

bool shim_llvm_is_variadic(MlirType function) {
  return cast<LLVM::LLVMFunctionType>(unwrap(function)).isVarArg();
}

unsigned shim_llvm_overflow_flags(MlirOperation op) {
  return static_cast<unsigned>(
      cast<LLVM::IntegerOverflowFlagsInterface>(unwrap(op)).getOverflowFlags());
}

void shim_llvm_set_overflow_flags(MlirOperation op, unsigned flags) {
  cast<LLVM::IntegerOverflowFlagsInterface>(unwrap(op))
      .setOverflowFlags(static_cast<LLVM::IntegerOverflowFlags>(flags));
}

unsigned shim_llvm_gep_flags(MlirOperation gep) {
  return static_cast<unsigned>(cast<LLVM::GEPOp>(unwrap(gep)).getNoWrapFlags());
}

void shim_llvm_set_gep_flags(MlirOperation gep, unsigned flags) {
  cast<LLVM::GEPOp>(unwrap(gep)).setNoWrapFlags(static_cast<LLVM::GEPNoWrapFlags>(flags));
}

ShimMemoryEffects shim_llvm_memory_effects(MlirAttribute effects) {
  auto it = cast<LLVM::MemoryEffectsAttr>(unwrap(effects));
  return {static_cast<unsigned>(it.getArgMem()), static_cast<unsigned>(it.getInaccessibleMem()),
          static_cast<unsigned>(it.getOther())};
}

static ShimBits halves(const APInt &value) {
  APInt wide = value.zextOrTrunc(128);
  return {wide.extractBitsAsZExtValue(64, 0), wide.extractBitsAsZExtValue(64, 64)};
}

bool shim_llvm_range(MlirAttribute range, ShimBits *low, ShimBits *high) {
  auto it = dyn_cast<LLVM::ConstantRangeAttr>(unwrap(range));
  if (!it)
    return false;
  *low = halves(it.getLower());
  *high = halves(it.getUpper());
  return true;
}

uint64_t shim_llvm_dereferenceable(MlirAttribute dereferenceable, bool *may_be_null) {
  auto it = cast<LLVM::DereferenceableAttr>(unwrap(dereferenceable));
  *may_be_null = it.getMayBeNull();
  return it.getBytes();
}

MlirAttribute shim_llvm_scope_domain(MlirAttribute scope) {
  return wrap(cast<LLVM::AliasScopeAttr>(unwrap(scope)).getDomain());
}

bool shim_llvm_has_parallel_accesses(MlirAttribute loop_annotation) {
  auto it = dyn_cast<LLVM::LoopAnnotationAttr>(unwrap(loop_annotation));
  return it && !it.getParallelAccesses().empty();
}

bool shim_llvm_expression_is_empty(MlirAttribute expression) {
  return cast<LLVM::DIExpressionAttr>(unwrap(expression)).getOperations().empty();
}

MlirAttribute shim_llvm_variable_name(MlirAttribute variable, unsigned *line) {
  auto it = cast<LLVM::DILocalVariableAttr>(unwrap(variable));
  *line = it.getLine();
  return wrap(Attribute(it.getName()));
}

ShimTbaaPlace shim_llvm_tbaa_tag(MlirAttribute tag) {
  auto it = cast<LLVM::TBAATagAttr>(unwrap(tag));
  return {wrap(it.getBaseType()), wrap(it.getAccessType()), it.getOffset(), it.getConstant()};
}

ShimTbaaPlace shim_llvm_tbaa_member(MlirAttribute node, size_t index) {
  auto type = dyn_cast<LLVM::TBAATypeDescriptorAttr>(unwrap(node));
  if (!type || index >= type.getMembers().size())
    return {};
  LLVM::TBAAMemberAttr member = type.getMembers()[index];
  return {wrap(member.getTypeDesc()), {}, member.getOffset(), false};
}

ShimAliasing shim_llvm_aliasing(MlirOperation op) {
  // Finding an interface is slow, and these two are most of the ops that ask.
  if (auto load = dyn_cast<LLVM::LoadOp>(unwrap(op)))
    return {wrap(load.getTbaaAttr()), wrap(load.getAliasScopesAttr()),
            wrap(load.getNoaliasScopesAttr())};
  if (auto store = dyn_cast<LLVM::StoreOp>(unwrap(op)))
    return {wrap(store.getTbaaAttr()), wrap(store.getAliasScopesAttr()),
            wrap(store.getNoaliasScopesAttr())};
  auto it = dyn_cast<LLVM::AliasAnalysisOpInterface>(unwrap(op));
  if (!it)
    return {};
  return {wrap(it.getTBAATagsOrNull()), wrap(it.getAliasScopesOrNull()),
          wrap(it.getNoAliasScopesOrNull())};
}

ShimLoadPromises shim_llvm_load_promises(MlirOperation load) {
  auto it = cast<LLVM::LoadOp>(unwrap(load));
  return {wrap(it.getDereferenceableAttr()), it.getInvariant(), it.getInvariantGroup()};
}

size_t shim_layout_entry_count(MlirAttribute specification) {
  auto layout = dyn_cast_or_null<DataLayoutSpecInterface>(unwrap(specification));
  return layout ? layout.getEntries().size() : 0;
}

ShimLayoutEntry shim_layout_entry(MlirAttribute specification, size_t index) {
  DataLayoutEntryInterface entry =
      cast<DataLayoutSpecInterface>(unwrap(specification)).getEntries()[index];
  auto name = dyn_cast<StringAttr>(entry.getKey());
  return {wrap(dyn_cast<Type>(entry.getKey())), wrap(name ? name.getValue() : StringRef("")),
          wrap(entry.getValue())};
}
