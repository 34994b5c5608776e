#include "support/shim_exchange.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/CAPI/Utils.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/Parser/Parser.h>

using namespace mlir;

MlirModule shim_parse_unverified(MlirContext context, MlirStringRef source, MlirStringRef name) {
  ParserConfig config(unwrap(context), /*verifyAfterParse=*/false);
  return wrap(parseSourceString<ModuleOp>(unwrap(source), config, unwrap(name)).release());
}

void shim_print_buffered(MlirOperation op, MlirOpPrintingFlags flags, MlirStringCallback callback,
                         void *user) {
  detail::CallbackOstream stream(callback, user);
  stream.SetBuffered();
  unwrap(op)->print(stream, *unwrap(flags));
  stream.flush();
}

bool shim_op_has_attribute(MlirContext context, MlirStringRef op, MlirStringRef name) {
  return llvm::is_contained(OperationName(unwrap(op), unwrap(context)).getAttributeNames(),
                            unwrap(name));
}

namespace {
struct InMemRef : MemRefElementTypeInterface::ExternalModel<InMemRef, OpaqueType> {};
struct InVector : VectorElementTypeInterface::ExternalModel<InVector, OpaqueType> {};
} // namespace

void shim_allow_opaque_elements(MlirContext context) {
  OpaqueType::attachInterface<InMemRef, InVector>(*unwrap(context));
}
