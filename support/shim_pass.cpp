#include "support/shim_pass.h"

#include <mlir/CAPI/Pass.h>
#include <mlir/Pass/PassRegistry.h>

void shim_pass_register(MlirPass (*create)(void *data), void *data) {
  mlir::registerPass([=] { return std::unique_ptr<mlir::Pass>(unwrap(create(data))); });
}
