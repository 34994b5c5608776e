#include "oracle/dialects/all.h"

#include "oracle/dialects/fir/inputs.h"
#include "oracle/dialects/llvm/types.h"

// The files that have rows and no hooks.
// clang-format off
#define OP_TABLES(X) \
  X(builtin) X(func) X(arith) X(index) X(math) X(ub) X(cf) X(scf) X(affine) X(complex) X(linalg) \
  X(memref) X(memref_view) X(dma) X(bufferization) \
  X(vector_lane) X(vector_memory) X(vector_reduce) \
  X(llvm_calls) X(llvm_memory) X(llvm_markers) X(llvm_intrinsics) X(llvm_vector) \
  X(libc) X(libc_text) X(runner) \
  X(fir_memory) X(fir_value) X(fir_address) X(fir_control) X(fir_function) X(fir_derived) \
  X(fir_runtime) X(fir_intrinsics) X(fir_numeric) \
  X(hlfir_variable) X(hlfir_expression) X(hlfir_intrinsics) X(hlfir_ordered)
// clang-format on
#define DECLARE(name) extern const OpDef name##_ops[];
#define DIALECT(name) {.ops = name##_ops},
OP_TABLES(DECLARE)
extern const OpDef llvm_ops[], fir_box_ops[];

const Dialect all_dialects[] = {
    {.ops = llvm_ops, .describe_type = llvm_describe_type},
    {fir_box_ops, fir_type_describe, fir_type_link, fir_make_descriptor, fir_make_strided},
    OP_TABLES(DIALECT){0},
};
