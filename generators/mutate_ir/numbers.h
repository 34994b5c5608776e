// Rebuilds an attribute with other numbers in it.
#ifndef GENERATORS_MUTATE_IR_NUMBERS_H
#define GENERATORS_MUTATE_IR_NUMBERS_H

#include <mlir-c/AffineExpr.h>
#include <mlir-c/IR.h>

// Each callback may be null, and gives what is to stand in place of its argument.
typedef struct NumberVisitor NumberVisitor;
struct NumberVisitor {
  int64_t (*on_size)(NumberVisitor *, int64_t);   // an index, or a constant of a map
  int64_t (*on_number)(NumberVisitor *, int64_t); // any other integer
  MlirAttribute (*on_real)(NumberVisitor *, MlirAttribute);
  // A result of a map or a constraint of a set, after its constants.
  MlirAffineExpr (*on_expression)(NumberVisitor *, MlirAffineExpr, intptr_t position,
                                  intptr_t dims);
  MlirType (*on_type)(NumberVisitor *, MlirType);
};

// Leaves alone what only says how operands and dimensions correspond.
MlirAttribute numbers_visit(NumberVisitor *visitor, MlirNamedAttribute named);

#endif
