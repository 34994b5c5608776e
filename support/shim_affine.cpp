#include "support/shim_affine.h"

#include <mlir/CAPI/IR.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>

bool shim_affine_is_disjoint(MlirOperation op) {
  return mlir::cast<mlir::affine::AffineLinearizeIndexOp>(unwrap(op)).getDisjoint();
}
