// What MLIR's C API lacks for the LLVM dialect and data layouts. Accessors only.
#ifndef SUPPORT_SHIM_LLVM_H
#define SUPPORT_SHIM_LLVM_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

bool shim_llvm_is_array(MlirType type);
uint64_t shim_llvm_array_length(MlirType array);

// These are properties: an attribute of the same name is silently inert.
enum { SHIM_NSW = 1, SHIM_NUW = 2 };
enum { SHIM_GEP_INBOUNDS = 1, SHIM_GEP_NUSW = 2, SHIM_GEP_NUW = 4 }; // inbounds requires nusw
// Require an op that has such flags.
unsigned shim_llvm_overflow_flags(MlirOperation op);
void shim_llvm_set_overflow_flags(MlirOperation op, unsigned flags);
unsigned shim_llvm_gep_flags(MlirOperation gep);
void shim_llvm_set_gep_flags(MlirOperation gep, unsigned flags);

typedef struct {
  MlirType type;      // null when the key is a name
  MlirStringRef name; // empty when the key is a type
  MlirAttribute value;
} ShimLayoutEntry;
// 0 when the attribute is not a data layout specification.
size_t shim_layout_entry_count(MlirAttribute specification);
ShimLayoutEntry shim_layout_entry(MlirAttribute specification, size_t index);

#ifdef __cplusplus
}
#endif
#endif
