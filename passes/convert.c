#include "passes/convert.h"

#include "support/ir.h"

typedef struct {
  uint64_t count, width; // a scalar is one lane; both are 0 for a type that is never converted
} Lanes;

// No padding bits, so that MLIR and LLVM agree on the size under any data layout.
static bool fills_its_bytes(uint64_t width) {
  return width >= 8 && !(width & (width - 1));
}

// Not pointers, which would lose their provenance, nor FIR's logicals, which convert to 0 or 1.
static uint64_t scalar_width(MlirType type) {
  if (mlirTypeIsAInteger(type))
    return mlirIntegerTypeIsSignless(type) ? mlirIntegerTypeGetWidth(type) : 0;
  return mlirTypeIsAFloat(type) ? mlirFloatTypeGetWidth(type) : 0;
}

static Lanes lanes_of(Family family, MlirType type) {
  bool is_vector = family == FAMILY_LLVM && mlirTypeIsAVector(type) &&
                   !mlirVectorTypeIsScalable(type) && mlirShapedTypeGetRank(type) == 1;
  Lanes lanes = {is_vector ? (uint64_t)mlirShapedTypeGetDimSize(type, 0) : 1,
                 scalar_width(is_vector ? mlirShapedTypeGetElementType(type) : type)};
  return fills_its_bytes(lanes.width) && fills_its_bytes(lanes.count * lanes.width) ? lanes
                                                                                    : (Lanes){0};
}

bool convert_is_exact(Family family, MlirType slot, MlirType access) {
  if (mlirTypeEqual(slot, access))
    return true;
  Lanes held = lanes_of(family, slot), moved = lanes_of(family, access);
  // Packed into a wider lane, one poison lane would spread to its neighbours; in memory it does
  // not.
  return held.count && held.count * held.width == moved.count * moved.width &&
         held.width <= moved.width;
}

MlirValue convert_value(Family family, MlirValue value, MlirType type, MlirOperation place) {
  MlirOperationState state =
      mlirOperationStateGet(ir_ref(family == FAMILY_LLVM ? "llvm.bitcast" : "arith.bitcast"),
                            mlirOperationGetLocation(place));
  mlirOperationStateAddOperands(&state, 1, &value);
  mlirOperationStateAddResults(&state, 1, &type);
  MlirOperation cast = mlirOperationCreate(&state);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(place), place, cast);
  return mlirOperationGetResult(cast, 0);
}
