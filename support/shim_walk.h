// Reads much of the IR in one call, where the C API takes a call for each word. Accessors only.
#ifndef SUPPORT_SHIM_WALK_H
#define SUPPORT_SHIM_WALK_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SHIM_NEAR_OPERANDS = 8 };
typedef struct {
  MlirIdentifier name;
  MlirLocation location;
  MlirOperation next; // in the block; null after the last
  uint32_t operand_count, result_count, region_count;
  bool has_dictionary;                    // without one, it has no discardable attribute
  MlirValue operands[SHIM_NEAR_OPERANDS]; // the first ones
  MlirValue first_result;                 // these two only when there is a result
  MlirType first_result_type;
} ShimOpView;
// Requires an op in a block.
void shim_view_op(MlirOperation source, ShimOpView *view);
uint32_t shim_block_op_count(MlirBlock block);

// An op's image is a list of words that changes with anything in the op: the identity and order of
// ops and blocks, operands, successors, types, attributes, properties and locations.
// Returns the image's length, and writes as much of it as fits.
size_t shim_image_take(MlirOperation op, uint64_t *words, size_t capacity);
// Stops at the first difference, so it does not follow a pointer that a pass has broken.
bool shim_image_matches(MlirOperation op, const uint64_t *words, size_t count);

#ifdef __cplusplus
}
#endif
#endif
