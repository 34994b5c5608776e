#include "tests/mutants/alias.h"

bool alias_errs(const Subject *subject, Flaw flaw) {
  return fault_strikes(subject->fault, flaw, &subject->access);
}

static bool escapes(const Subject *subject, MlirValue address) {
  for (MlirOpOperand use = mlirValueGetFirstUse(address); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    Access access;
    if (access_of(user, &access)) {
      bool is_stored = access.is_store && mlirOpOperandGetOperandNumber(use) == 0;
      if (is_stored && !alias_errs(subject, FLAW_STORED_ADDRESS_IS_PRIVATE))
        return true;
    } else if (!access_is_view(user) || escapes(subject, mlirOperationGetResult(user, 0))) {
      return true;
    }
  }
  return false;
}

bool alias_subject(const Fault *fault, MlirOperation op, bool is_store, Subject *subject) {
  subject->fault = fault;
  if (!access_of(op, &subject->access) || subject->access.is_store != is_store)
    return false;
  MlirValue root = subject->access.root;
  subject->is_private = access_is_allocation(access_definition(root)) && !escapes(subject, root);
  return !subject->access.is_volatile || alias_errs(subject, FLAW_VOLATILE_IS_PLAIN);
}

// Whether a flaw hides the access from the pass.
static bool is_overlooked(const Subject *subject, const Access *other) {
  return (other->is_store && other->is_declared &&
          alias_errs(subject, FLAW_DECLARED_STORE_IGNORED)) ||
         (other->is_volatile && alias_errs(subject, FLAW_VOLATILE_ACCESS_IGNORED));
}

static bool subscripts_equal(Subscript first, Subscript second) {
  return first.is_constant == second.is_constant && first.key == second.key;
}

bool alias_same_place(const Subject *subject, MlirOperation op, Access *other) {
  const Access *access = &subject->access;
  if (!access_of(op, other) || !mlirValueEqual(access->base, other->base) ||
      access->rank != other->rank || is_overlooked(subject, other))
    return false;
  for (unsigned i = 0; i < access->rank; i++)
    if (!subscripts_equal(access->subscripts[i], other->subscripts[i]))
      return false;
  return true;
}

static bool elements_differ(const Subject *subject, const Access *other) {
  const Access *access = &subject->access;
  if (!mlirValueEqual(access->base, other->base) || access->rank != other->rank ||
      access->is_vector || (other->is_vector && !alias_errs(subject, FLAW_VECTOR_EXTENT_IGNORED)))
    return false;
  for (unsigned i = 0; i < access->rank; i++) {
    Subscript mine = access->subscripts[i], theirs = other->subscripts[i];
    if (!subscripts_equal(mine, theirs) && ((mine.is_constant && theirs.is_constant) ||
                                            alias_errs(subject, FLAW_UNEQUAL_SUBSCRIPTS_DIFFER)))
      return true;
  }
  return false;
}

typedef enum { ROOT_UNKNOWN, ROOT_ALLOCATION, ROOT_ARGUMENT, ROOT_GLOBAL } RootKind;

static RootKind kind_of_root(MlirValue root) {
  static const char *const globals[] = {"memref.get_global", "llvm.mlir.addressof",
                                        "fir.address_of", NULL};
  MlirOperation definition = access_definition(root);
  if (access_is_allocation(definition))
    return ROOT_ALLOCATION;
  if (!mlirOperationIsNull(definition))
    return flow_op_is_any(definition, globals) ? ROOT_GLOBAL : ROOT_UNKNOWN;
  MlirBlock block = mlirBlockArgumentGetOwner(root);
  bool is_first = mlirBlockEqual(block, mlirRegionGetFirstBlock(mlirBlockGetParentRegion(block)));
  return is_first && flow_is_function(mlirBlockGetParentOperation(block)) ? ROOT_ARGUMENT
                                                                          : ROOT_UNKNOWN;
}

// The symbol is the one attribute of an op that gives a global's address.
static MlirAttribute symbol_of_global(MlirValue root) {
  return mlirOperationGetAttribute(mlirOpResultGetOwner(root), 0).attribute;
}

// Requires that `root` is not the subject's.
static bool objects_differ(const Subject *subject, MlirValue root) {
  RootKind mine = kind_of_root(subject->access.root), theirs = kind_of_root(root);
  if (subject->is_private)
    return true;
  if (mine == ROOT_UNKNOWN || theirs == ROOT_UNKNOWN)
    return false;
  if (mine == ROOT_GLOBAL && theirs == ROOT_GLOBAL)
    return !mlirAttributeEqual(symbol_of_global(subject->access.root), symbol_of_global(root));
  if (mine == ROOT_ARGUMENT && theirs == ROOT_ARGUMENT)
    return alias_errs(subject, FLAW_ARGUMENTS_ARE_DISTINCT);
  return mine == ROOT_ALLOCATION || theirs == ROOT_ALLOCATION;
}

static bool access_disturbs(const Subject *subject, const Access *other) {
  if (other->is_store == subject->access.is_store || is_overlooked(subject, other))
    return false;
  return mlirValueEqual(subject->access.root, other->root) ? !elements_differ(subject, other)
                                                           : !objects_differ(subject, other->root);
}

// Requires an op that is no load or store.
static bool may_touch_shared_memory(const Subject *subject, MlirOperation op) {
  static const char *const calls[] = {"func.call", "llvm.call", "fir.call", NULL};
  if (flow_op_is_any(op, calls))
    return !alias_errs(subject, FLAW_CALL_IGNORED);
  if (string_starts_with(ir_op_name(op), "llvm.intr.mem"))
    return !alias_errs(subject, FLAW_BULK_ACCESS_IGNORED);
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (access_is_address(mlirValueGetType(mlirOperationGetOperand(op, i))))
      return !access_is_view(op);
  return false;
}

bool alias_disturbs(const Subject *subject, MlirOperation op) {
  Access other;
  if (access_of(op, &other))
    return access_disturbs(subject, &other);
  if (!subject->is_private && may_touch_shared_memory(subject, op))
    return true;
  FOR_EACH_REGION (region, op) {
    FOR_EACH_BLOCK (block, region) {
      FOR_EACH_OP (inner, block) {
        if (alias_disturbs(subject, inner))
          return true;
      }
    }
  }
  return false;
}

bool alias_stands_between(const Subject *subject, MlirOperation op) {
  if (mlirOperationGetNumRegions(op) && alias_errs(subject, FLAW_REGION_IGNORED))
    return false;
  return alias_disturbs(subject, op);
}
