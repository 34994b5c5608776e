#include "support/shim_traits.h"

#include <mlir/CAPI/IR.h>
#include <mlir/Interfaces/CallInterfaces.h>
#include <mlir/Interfaces/ControlFlowInterfaces.h>
#include <mlir/Interfaces/LoopLikeInterface.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>

using namespace mlir;

bool shim_is_call(MlirOperation op) {
  return isa<CallOpInterface>(unwrap(op));
}

bool shim_is_constant(MlirOperation op) {
  return unwrap(op)->hasTrait<OpTrait::ConstantLike>();
}

bool shim_is_loop(MlirOperation op) {
  return isa<LoopLikeOpInterface>(unwrap(op));
}

bool shim_is_region_branch(MlirOperation op) {
  return isa<RegionBranchOpInterface>(unwrap(op));
}

MlirAttribute shim_properties(MlirOperation op) {
  return wrap(unwrap(op)->getPropertiesAsAttribute());
}

static ShimEffectKind kindOf(const MemoryEffects::Effect *effect) {
  return isa<MemoryEffects::Read>(effect)    ? SHIM_READ
         : isa<MemoryEffects::Write>(effect) ? SHIM_WRITE
         : isa<MemoryEffects::Free>(effect)  ? SHIM_FREE
                                             : SHIM_ALLOCATE;
}

ShimEffects shim_effects(MlirOperation op) {
  SmallVector<MemoryEffects::EffectInstance, SHIM_MAX_EFFECTS> declared;
  if (auto interface = dyn_cast<MemoryEffectOpInterface>(unwrap(op)))
    interface.getEffects(declared);
  ShimEffects effects = {};
  for (const auto &effect : ArrayRef(declared).take_front(SHIM_MAX_EFFECTS))
    effects.items[effects.count++] = {kindOf(effect.getEffect()), wrap(effect.getValue())};
  return effects;
}
