// What MLIR's C API lacks for the LLVM dialect and data layouts. Accessors only.
#ifndef SUPPORT_SHIM_LLVM_H
#define SUPPORT_SHIM_LLVM_H

#include "support/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

bool shim_llvm_is_array(MlirType type);
uint64_t shim_llvm_array_length(MlirType array);
bool shim_llvm_is_variadic(MlirType function);

// These are properties: an attribute of the same name is silently inert.
enum { SHIM_NSW = 1, SHIM_NUW = 2 };
enum { SHIM_GEP_INBOUNDS = 1, SHIM_GEP_NUSW = 2, SHIM_GEP_NUW = 4 }; // inbounds requires nusw
// Require an op that has such flags.
unsigned shim_llvm_overflow_flags(MlirOperation op);
void shim_llvm_set_overflow_flags(MlirOperation op, unsigned flags);
unsigned shim_llvm_gep_flags(MlirOperation gep);
void shim_llvm_set_gep_flags(MlirOperation gep, unsigned flags);

// False when the attribute is not a range.
bool shim_llvm_range(MlirAttribute range, ShimBits *low, ShimBits *high);

// Each of these requires an attribute of its kind.
enum { SHIM_READS = 1, SHIM_WRITES = 2 };
typedef struct {
  unsigned argument, inaccessible, other;
} ShimMemoryEffects;
ShimMemoryEffects shim_llvm_memory_effects(MlirAttribute effects);
uint64_t shim_llvm_dereferenceable(MlirAttribute dereferenceable, bool *may_be_null);
MlirAttribute shim_llvm_scope_domain(MlirAttribute scope);
bool shim_llvm_has_parallel_accesses(MlirAttribute loop_annotation);
bool shim_llvm_expression_is_empty(MlirAttribute expression);
// The name is null when the variable has none.
MlirAttribute shim_llvm_variable_name(MlirAttribute variable, unsigned *line);

// A TBAA tag, or one member of a type.
typedef struct {
  MlirAttribute type, access_type; // a member has no access type
  int64_t offset;
  bool is_constant;
} ShimTbaaPlace;
ShimTbaaPlace shim_llvm_tbaa_tag(MlirAttribute tag);
// The type is null when the node, which may be a root, has no such member.
ShimTbaaPlace shim_llvm_tbaa_member(MlirAttribute node, size_t index);

// Null where the op has none. Quicker than three look-ups by name.
typedef struct {
  MlirAttribute tbaa, alias_scopes, noalias_scopes;
} ShimAliasing;
ShimAliasing shim_llvm_aliasing(MlirOperation op);
typedef struct {
  MlirAttribute dereferenceable;
  bool is_invariant, is_in_invariant_group;
} ShimLoadPromises;
ShimLoadPromises shim_llvm_load_promises(MlirOperation load);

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
