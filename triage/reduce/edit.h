// One change to a copy of a module, and the primitives that every kind of change is made of.
// An edit need not leave valid IR, since each candidate is verified, but it leaves no dangling use.
#ifndef TRIAGE_REDUCE_EDIT_H
#define TRIAGE_REDUCE_EDIT_H

#include "support/ir.h"
#include "support/list.h"
#include "support/map.h"
#include "triage/reduce/reducer.h"

typedef LIST(MlirOperation) Ops;
typedef LIST(MlirValue) Values;

// Overwrites the list with everything inside `root`, each op before those inside it.
void ops_list(MlirOperation root, Ops *ops);

typedef struct {
  MlirOperation module; // owned
  Ops ops;              // as they were before the edit
  int64_t number;       // for the next constant that stands in for a value
  bool numbers_differ;  // count up from it, so that a wrong value still shows
  Map gone, was_dead;
  Ops discarded; // freed last, so that no address is used twice and edits do not depend on malloc
} Edit;

// Works on a copy of the module.
Edit edit_begin(MlirOperation module);
// Erases what the edit has left unused.
void edit_sweep(Edit *edit);
void edit_end(Edit *edit);

bool op_is_terminator(MlirOperation op);
// Requires a block with ops. Unlike mlirBlockGetTerminator, also finds an unregistered op.
MlirOperation block_last_op(MlirBlock block);
bool op_is_function(MlirOperation op);
// False for a null op.
bool op_is_return(MlirOperation op);
// The symbol that the op refers to, interned; null for none.
const char *op_used_symbol(MlirOperation op);
// Null outside one.
MlirOperation op_enclosing_function(MlirOperation op);
bool op_is_in_llvm_function(MlirOperation op);
bool value_is_used(MlirValue value);
// If so, sets the number.
bool value_is_index_constant(MlirValue value, int64_t *number);
// Whether the attribute is a map to one constant; if so, sets the number.
bool op_has_constant_map(MlirOperation op, const char *attribute, int64_t *number);
// Whether its bounds are constants that leave it no trip.
bool op_is_empty_affine_loop(MlirOperation loop);
// The name of the affine op that does the same as a memref.load or memref.store; else null.
const char *op_affine_twin(MlirOperation op);
// Whether verifying will tell if the users of `old` can take the value, whose type may differ.
bool value_may_replace(MlirValue value, MlirValue old);
// Whether any op in the module names the symbol that `op` defines.
bool symbol_is_used(MlirOperation module, MlirOperation op);
// Overwrites the list.
void op_operands(MlirOperation op, Values *values);

// A constant in the entry block of the function around `user`; null for a type that has none.
MlirValue edit_constant(MlirOperation user, MlirType type, int64_t number);
// A constant if the type has any, else poison.
MlirValue edit_stand_in(Edit *edit, MlirOperation user, MlirType type);
// Gives the value's users a constant. Without one, erases them too.
void edit_drop_uses(Edit *edit, MlirValue value);
bool edit_is_gone(const Edit *edit, MlirOperation op);
// Does nothing to an op that is already gone.
void edit_erase(Edit *edit, MlirOperation op);
// Requires a block that nothing branches to.
void edit_erase_block(Edit *edit, MlirBlock block);
// Creates an op without attributes or regions, before another.
MlirOperation edit_insert(MlirOperation before, const char *name, const Values *operands,
                          const MlirBlock *successor);
// Moves every op of the block, its terminator too.
void edit_move_ops(MlirBlock from, MlirOperation before);
void edit_remove_operand(MlirOperation op, intptr_t index);
// An op's results are fixed, so this makes it anew. Requires an op without successors.
void edit_remove_result(Edit *edit, MlirOperation op, intptr_t dropped);
// Adds to one entry of an attribute such as operandSegmentSizes, if the op has it.
void edit_adjust_segment(MlirOperation op, const char *attribute, intptr_t segment, int32_t change);

// Erases the ops in [begin, end) of `edit->ops`, but for those that most others depend on.
// `with_branches` also sends each branch among them towards the exit, and needs there to be one.
bool edit_erase_chunk(Edit *edit, size_t begin, size_t end, bool with_branches);

enum { FOCUS_VARIANTS = 7 };
// Cuts away much of what the ops on these lines do not need; the lower the variant, the more.
bool edit_focus(Edit *edit, const Lines *lines, unsigned variant);
// Leaves one short path through the region, by way of the blocks that hold the stops.
bool edit_route_through(Edit *edit, MlirRegion region, const Ops *stops);
// Makes each branch take its shortest way to the exit. False if none could be changed.
bool edit_route_out(Edit *edit, const Ops *branches);

// A kind of change. It is tried on each op, in each of its variants.
typedef struct {
  unsigned (*variants)(MlirOperation op); // 0 where it does not apply
  bool (*apply)(Edit *edit, MlirOperation op, unsigned variant);
  bool retypes; // it may give an op an operand of another type
} Rule;

extern const Rule rule_erase, rule_erase_run, rule_bypass, rule_reuse, rule_constant_operand,
    rule_drop_attribute, rule_splat, rule_simplify_map, rule_fold_into_maps, rule_make_affine,
    rule_simplify_memref;
extern const Rule rule_unwrap, rule_drop_region_result, rule_drop_else, rule_lift_graph;
extern const Rule rule_take_branch, rule_merge_blocks, rule_skip_block, rule_drop_block_argument,
    rule_erase_block, rule_return_instead;
extern const Rule rule_return_here, rule_drop_result, rule_drop_argument, rule_make_argument,
    rule_inline;

// False unless the op is an affine access with that many subscripts.
bool edit_drop_subscript(MlirOperation access, intptr_t dimension);
// Runs one region once, in the op's place, `round` steps after a loop's start.
bool edit_unwrap(Edit *edit, MlirOperation op, intptr_t region, unsigned round);
// Replaces a branch by a jump to one successor. False for a branch of an unknown kind.
bool edit_take_branch(Edit *edit, MlirOperation branch, intptr_t successor);
void edit_erase_unreachable(Edit *edit, MlirRegion region);
// Null unless the op is a function that nothing calls, and other than @main.
MlirValue edit_add_argument(MlirOperation function, MlirType type);
// Replaces a terminator in a function's own region by a return of constants.
void edit_return_constants(Edit *edit, MlirOperation terminator);

#endif
