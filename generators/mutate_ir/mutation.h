// One change to a module, and the primitives that every kind of change is made of. They know ops by
// their traits and interfaces alone. A change need not leave valid IR, since it is verified and may
// be undone, but it leaves no dangling use.
#ifndef GENERATORS_MUTATE_IR_MUTATION_H
#define GENERATORS_MUTATE_IR_MUTATION_H

#include "generators/choices/choices.h"
#include "generators/generator.h"
#include "support/ir.h"
#include "support/map.h"
#include "support/shim_traits.h"

typedef LIST(MlirOperation) OpList;
typedef LIST(MlirValue) ValueList;
typedef LIST(MlirNamedAttribute) AttributeList;

// What a function is written in, and so what new ops in it may be written in.
typedef enum { STYLE_MEMREF = 1, STYLE_AFFINE = 2, STYLE_LLVM = 4, STYLE_FIR = 8 } Style;

typedef struct Donors Donors;
typedef struct {
  MlirContext context;
  Choices choices;
  MlirOperation module, function;
  unsigned styles; // of the function
  OpList ops;      // in the function as the change began, each before those inside it
  Map pieces;      // hash of a piece's text -> its owned op, or null when it does not parse
  Donors *donors;  // borrowed
} Mutation;

// Each kind returns false when it finds nothing to change. It may then have added unused values.
typedef bool MutationKind(Mutation *mutation);
MutationKind mutate_attribute, mutate_map_input, mutate_integer_operand, mutate_operand,
    mutate_swap_operands, mutate_move, mutate_delete, mutate_copy, mutate_splice_file,
    mutate_splice_generated, mutate_route_slot, mutate_route_view, mutate_wrap, mutate_observe,
    mutate_expose;
// These two make no choice. They let the oracle run a test that was only meant to be compiled.
MutationKind mutate_shrink_sizes, mutate_call_unknown;

// Lists the function's ops, and finds its styles.
void mutation_aim(Mutation *mutation, MlirOperation function);

// Overwrites the list with everything inside `root`, each op before those inside it.
void mutation_list_ops(MlirOperation root, OpList *ops);
// Overwrites the list with the op's attributes, inherent or not.
void mutation_list_attributes(MlirOperation op, AttributeList *attributes);
// False, with no change, when the op cannot hold the value, as when an enum has no such case.
bool mutation_set_attribute(MlirOperation op, MlirNamedAttribute old, MlirAttribute value);
MlirBlock mutation_entry_block(MlirOperation function);
bool mutation_is_function(MlirOperation op); // with a body
bool mutation_is_registered(MlirOperation op);
bool mutation_is_integer(MlirType type); // or index
bool mutation_has_effect(MlirOperation op, ShimEffectKind kind);
// Whether it is `outer`, or inside it.
bool mutation_is_within(MlirOperation op, MlirOperation outer);
MlirBlock mutation_block_of(MlirValue value);
// Whether ops may be put before it: it lies in plain control flow.
bool mutation_is_place(MlirOperation op);
// A place that does not end its block.
bool mutation_is_statement(MlirOperation op);
// Whether the value may be used by the op. Errs towards no among branches that join.
bool mutation_sees(MlirOperation op, MlirValue value);

// A number in [0, bound).
size_t mutation_below(Mutation *mutation, size_t bound);
// One that is likely to matter, such as a neighbour of this one.
int64_t mutation_number_near(Mutation *mutation, int64_t number);
// Null when none suits.
MlirOperation mutation_pick_among(Mutation *mutation, const OpList *ops,
                                  bool (*suits)(MlirOperation));
MlirOperation mutation_pick(Mutation *mutation, bool (*suits)(MlirOperation));
// A value that the op sees, other than `unlike`; null for none. With `loosely`, a memref of another
// shape or layout will do.
MlirValue mutation_pick_value(Mutation *mutation, MlirOperation op, MlirType type, MlirValue unlike,
                              bool loosely);
// The next two are null where the type has none.
MlirValue mutation_constant(Mutation *mutation, MlirType type, int64_t number);
MlirValue mutation_new_argument(Mutation *mutation, MlirType type);
// Any of the last three.
MlirValue mutation_any_value(Mutation *mutation, MlirOperation op, MlirType type, MlirValue unlike);
// Makes it an operand, in place of another value of its type, if any op that sees it has one.
bool mutation_use(Mutation *mutation, MlirValue value);
// Makes it one more result of the function, where that can be done.
bool mutation_return(Mutation *mutation, MlirValue value);
void mutation_insert(MlirOperation op, MlirOperation before);

#endif
