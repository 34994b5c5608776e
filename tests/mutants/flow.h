// Questions about control flow, and the few ways in which the passes edit IR.
#ifndef TESTS_MUTANTS_FLOW_H
#define TESTS_MUTANTS_FLOW_H

#include "support/ir.h"
#include "support/list.h"
#include "support/map.h"

typedef LIST(MlirOperation) OpList;

// Whether the op's name is in a list that ends with null.
bool flow_op_is_any(MlirOperation op, const char *const *names);
bool flow_is_function(MlirOperation op);
// Whether the op's regions may run more than once.
bool flow_repeats(MlirOperation op);
bool flow_in_loop(MlirOperation op);
bool flow_in_branch(MlirOperation op);
// Whether the edge closes a cycle in a depth-first walk from the region's first block.
bool flow_is_back_edge(MlirBlock from, MlirBlock to);
// Appends the ops inside `root` that control can reach, in the order of the text.
void flow_list_reachable(MlirOperation root, OpList *ops);

// Inserts an op with one result before another.
MlirValue flow_insert(MlirOperation before, const char *name, MlirType type,
                      const MlirValue *operands, intptr_t operand_count);
// `name` is arith.constant or llvm.mlir.constant.
MlirValue flow_insert_constant(MlirOperation before, const char *name, MlirType type,
                               int64_t number);

#endif
