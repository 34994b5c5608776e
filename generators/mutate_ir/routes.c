// Mutations that add code: values go through slots and views, and statements into regions.
#include "generators/mutate_ir/piece.h"

#define STRIDED "memref<$Y$E, strided<[$[?]], offset: ?>>"
#define INDEX(name, number) name " = arith.constant " number " : index\n"
#define LLVM_SLOT(type)                                                                            \
  "%one = llvm.mlir.constant(1 : i32) : i32\n"                                                     \
  "%m = llvm.alloca %one x " type " : (i32) -> !llvm.ptr\n"
#define LLVM_ROUTE(pointer)                                                                        \
  PIECE_EARLY "llvm.store %v0, " pointer " : $T, !llvm.ptr\n" PIECE_SOON                           \
              "%r0 = llvm.load " pointer " : !llvm.ptr -> $T"
#define ROUTE(dialect, place)                                                                      \
  PIECE_EARLY dialect ".store %v0, " place "\n" PIECE_SOON "%r0 = " dialect ".load " place
#define FIR_ROUTE(reference)                                                                       \
  PIECE_EARLY "fir.store %v0 to " reference " : !fir.ref<$T>\n" PIECE_SOON                         \
              "%r0 = fir.load " reference " : !fir.ref<$T>"

static const Piece slots[] = {
    {STYLE_MEMREF, "%m = memref.alloca() : memref<$T>\n" ROUTE("memref", "%m[] : memref<$T>"), 0},
    {STYLE_MEMREF,
     "%m = memref.alloca() : memref<4x$T>\n" INDEX("%i", "$N")
         ROUTE("memref", "%m[%i] : memref<4x$T>"),
     0},
    {STYLE_MEMREF,
     "%m = memref.alloc() : memref<$T>\nmemref.store %v0, %m[] : memref<$T>\n"
     "%r0 = memref.load %m[] : memref<$T>\nmemref.dealloc %m : memref<$T>",
     0},
    {STYLE_AFFINE, "%m = memref.alloca() : memref<$T>\n" ROUTE("affine", "%m[] : memref<$T>"), 0},
    {STYLE_AFFINE, "%m = memref.alloc() : memref<4x$T>\n" ROUTE("affine", "%m[$N] : memref<4x$T>"),
     0},
    {STYLE_LLVM, LLVM_SLOT("$T") LLVM_ROUTE("%m"), 0},
    {STYLE_LLVM,
     LLVM_SLOT("!llvm.array<4 x $T>") "%p = llvm.getelementptr %m[0, $N] : (!llvm.ptr) -> "
                                      "!llvm.ptr, !llvm.array<4 x $T>\n" LLVM_ROUTE("%p"),
     0},
    {STYLE_LLVM,
     LLVM_SLOT("!llvm.struct<(i8, $T)>") "%p = llvm.getelementptr %m[0, 1] : (!llvm.ptr) -> "
                                         "!llvm.ptr, !llvm.struct<(i8, $T)>\n" LLVM_ROUTE("%p"),
     0},
    {STYLE_FIR, "%m = fir.alloca $T\n" FIR_ROUTE("%m"), 0},
    {STYLE_FIR,
     "%m = fir.alloca $T\n%d = fir.declare %m {uniq_name = \"_QFtestEslot\"} : (!fir.ref<$T>) -> "
     "!fir.ref<$T>\n" FIR_ROUTE("%d"),
     0},
};

static const Piece views[] = {
    {STYLE_MEMREF,
     "%w = memref.cast %v0 : $T to " STRIDED "\n%r0 = memref.cast %w : " STRIDED " to $T", 0},
    {STYLE_MEMREF,
     "%w = memref.cast %v0 : $T to memref<*x$E>\n%r0 = memref.cast %w : memref<*x$E> to $T", 0},
    {STYLE_MEMREF, "%r0 = memref.subview %v0[$[0]] [$[@]] [$[1]] : $T to $T", 0},
    {STYLE_MEMREF,
     "%w = memref.collapse_shape %v0 [[$[#]]] : $T into memref<$Cx$E>\n"
     "%r0 = memref.expand_shape %w [[$[#]]] output_shape [$[@]] : memref<$Cx$E> into $T",
     0},
    {STYLE_MEMREF,
     "%w = memref.expand_shape %v0 [[0, 1]] output_shape [1, $C] : $T into memref<1x$Cx$E>\n"
     "%r0 = memref.collapse_shape %w [[0, 1]] : memref<1x$Cx$E> into $T",
     0},
    {STYLE_MEMREF, "%r0 = arith.select %cond, %v0, %other : $T", 0},
    {STYLE_LLVM, "%r0 = llvm.getelementptr %v0[0] : ($T) -> $T, i8", 0},
    {STYLE_LLVM,
     "%w = llvm.getelementptr %v0[$P] : ($T) -> $T, i8\n"
     "%r0 = llvm.getelementptr %w[-$P] : ($T) -> $T, i8",
     0},
    {STYLE_LLVM, "%r0 = llvm.bitcast %v0 : $T to $T", 0},
    {STYLE_LLVM, "%r0 = llvm.select %cond, %v0, %other : i1, $T", 0},
    {STYLE_FIR,
     "%w = fir.convert %v0 : ($T) -> !fir.ref<i8>\n%r0 = fir.convert %w : (!fir.ref<i8>) -> $T", 0},
    {STYLE_FIR, "%r0 = arith.select %cond, %v0, %other : $T", 0},
};

#define YIELD(op, name) op " `$(%" name "#) : $(@)`\n"
#define IF(op, yield)                                                                              \
  "`$(%r#) =` " op " `-> ($(@))` {\n" PIECE_HOLE YIELD(yield, "h") "} `else {\n" yield             \
                                                                   " $(%v#) : $(@)\n}`"
#define LOOP(op, yield)                                                                            \
  "`$(%r#) =` " op " `iter_args($(%c# = %v#)) -> ($(@))` {\n" PIECE_HOLE YIELD(yield, "h") "}"
#define BOUNDS INDEX("%low", "0") INDEX("%high", "$N") INDEX("%step", "$P") PIECE_EARLY
#define DIAMOND(dialect)                                                                           \
  dialect ".cond_br %cond, ^then, ^join`($(%v#) : $(@))`\n^then:\n" PIECE_HOLE dialect             \
          ".br ^join`($(%h#) : $(@))`\n^join`($(%r#: @))`:"

static const Piece regions[] = {
    {STYLE_MEMREF, IF("scf.if %cond", "scf.yield"), 0},
    {STYLE_MEMREF, BOUNDS LOOP("scf.for %i = %low to %high step %step", "scf.yield"), 0},
    {STYLE_MEMREF,
     "`$(%r#) =` scf.execute_region `-> ($(@))` {\n" PIECE_HOLE YIELD("scf.yield", "h") "}", 0},
    {STYLE_MEMREF,
     BOUNDS "%n`, $(%r#)` = scf.while (%i = %low`, $(%c# = %v#)`) : (index`, $(@)`) -> (index`, "
            "$(@)`) {\n%go = arith.cmpi slt, %i, %high : index\n"
            "scf.condition(%go) %i`, $(%c#)` : index`, $(@)`\n"
            "} do {\n^body(%j: index`, $(%d#: @)`):\n" PIECE_HOLE
            "%next = arith.addi %j, %step : index\nscf.yield %next`, $(%h#)` : index`, $(@)`\n}",
     0},
    {STYLE_MEMREF | STYLE_FIR, DIAMOND("cf"), 0},
    {STYLE_AFFINE, LOOP("affine.for %i = 0 to $N", "affine.yield"), 0},
    {STYLE_AFFINE, LOOP("affine.for %i = $N to 6 step $P", "affine.yield"), 0},
    {STYLE_AFFINE,
     INDEX("%s", "$P")
         PIECE_EARLY IF("affine.if affine_set<(d0) : (d0 - $N >= 0)>(%s)", "affine.yield"),
     0},
    {STYLE_LLVM, DIAMOND("llvm"), 0},
    {STYLE_LLVM,
     "%low = llvm.mlir.constant(0 : i32) : i32\n%step = llvm.mlir.constant(1 : i32) : i32\n"
     "%high = llvm.mlir.constant($P : i32) : i32\n" PIECE_EARLY
     "llvm.br ^loop(%low`, $(%v#)` : i32`, $(@)`)\n^loop(%i: i32`, $(%c#: @)`):\n" PIECE_HOLE
     "%next = llvm.add %i, %step : i32\n%go = llvm.icmp \"slt\" %next, %high : i32\n"
     "llvm.cond_br %go, ^loop(%next`, $(%h#)` : i32`, $(@)`), ^end`($(%h#) : $(@))`\n"
     "^end`($(%r#: @))`:",
     0},
    {STYLE_FIR, IF("fir.if %cond", "fir.result"), 0},
    {STYLE_FIR, BOUNDS LOOP("fir.do_loop %i = %step to %high step %step", "fir.result"), 0},
};

// These give back the value that they take.
#define KEEP "\n%r0 = builtin.unrealized_conversion_cast %v0 : $T to $T"
static const Piece sinks[] = {
    {STYLE_AFFINE, "affine.store %v0, %out[] : memref<$T>" KEEP, "memref<$T>"},
    {STYLE_MEMREF, "memref.store %v0, %out[] : memref<$T>" KEEP, "memref<$T>"},
    {STYLE_LLVM, "llvm.store %v0, %out : $T, !llvm.ptr" KEEP, "!llvm.ptr"},
    {STYLE_FIR, "fir.store %v0 to %out : !fir.ref<$T>" KEEP, "!fir.ref<$T>"},
};

// Numbers, and nothing that may have no size in memory.
static bool is_storable(MlirValue value) {
  MlirType type = mlirValueGetType(value);
  return mutation_is_integer(type) || mlirTypeIsAFloat(type) || mlirTypeIsAVector(type) ||
         mlirTypeIsAOpaque(type);
}

static bool has_operands(MlirOperation op) {
  return mlirOperationGetNumOperands(op) && mutation_is_place(op);
}

static bool route_operand(Mutation *mutation, MlirOperation user, intptr_t index,
                          const Piece *pieces, size_t count) {
  PieceUse use = {.count = 1, .values = {mlirOperationGetOperand(user, index)}};
  if (!piece_insert(mutation, pieces, count, user, &use))
    return false;
  mlirOperationSetOperand(user, index, use.results[0]);
  return true;
}

static bool is_accessed(MlirOperation op, MlirValue value) {
  ShimEffects effects = shim_effects(op);
  for (unsigned i = 0; i < effects.count; i++)
    if (mlirValueEqual(effects.items[i].value, value))
      return effects.items[i].kind != SHIM_FREE;
  return false;
}

bool mutate_route_slot(Mutation *mutation) {
  MlirOperation user = mutation_pick(mutation, has_operands);
  intptr_t count = mlirOperationIsNull(user) ? 0 : mlirOperationGetNumOperands(user);
  // An affine op takes no index that was loaded in a loop.
  bool is_affine = count && string_starts_with(ir_op_name(user), "affine.");
  for (intptr_t i = 0, first = count ? (intptr_t)mutation_below(mutation, count) : 0; i < count;
       i++) {
    intptr_t index = (first + i) % count;
    MlirValue value = mlirOperationGetOperand(user, index);
    if (is_affine && mlirTypeIsAIndex(mlirValueGetType(value)))
      continue;
    if (is_storable(value) || (is_accessed(user, value) && choices_chance(&mutation->choices, 25)))
      return route_operand(mutation, user, index, slots, COUNT_OF(slots));
  }
  return false;
}

// The operand that the op reads or writes through, or -1.
static intptr_t accessed_operand(MlirOperation op) {
  for (intptr_t i = mlirOperationGetNumOperands(op); i-- > 0;)
    if (is_accessed(op, mlirOperationGetOperand(op, i)))
      return i;
  return -1;
}

static bool is_access(MlirOperation op) {
  return accessed_operand(op) >= 0 && mutation_is_place(op);
}

bool mutate_route_view(Mutation *mutation) {
  MlirOperation user = mutation_pick(mutation, is_access);
  return !mlirOperationIsNull(user) &&
         route_operand(mutation, user, accessed_operand(user), views, COUNT_OF(views));
}

static bool computes(MlirOperation op) {
  return mlirOperationGetNumResults(op) && !shim_is_constant(op) && mutation_is_statement(op) &&
         is_storable(mlirOperationGetResult(op, 0));
}

bool mutate_observe(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, computes);
  if (mlirOperationIsNull(op))
    return false;
  size_t index = mutation_below(mutation, (size_t)mlirOperationGetNumResults(op));
  PieceUse use = {.count = 1, .values = {mlirOperationGetResult(op, (intptr_t)index)}};
  if (mutation_return(mutation, use.values[0]))
    return true;
  if (!piece_insert(mutation, sinks, COUNT_OF(sinks), mlirOperationGetNextInBlock(op), &use))
    return false;
  mlirOperationDestroy(mlirOpResultGetOwner(use.results[0]));
  return true;
}

typedef struct {
  MlirOperation owner;
  intptr_t index;
  size_t value; // among those that leave
} OuterUse;

// Statements in a row, and the values that they give to the rest of the function.
typedef struct {
  OpList ops;
  ValueList leaving;
  LIST(OuterUse) uses;
} Run;

static bool is_in_run(const Run *run, MlirOperation op) {
  for (size_t i = 0; i < run->ops.count; i++)
    if (mutation_is_within(op, run->ops.items[i]))
      return true;
  return false;
}

// False when memory would leave the region that it was allocated in.
static bool note_outer_uses(Run *run, MlirOperation op) {
  size_t before = run->leaving.count;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++) {
    size_t uses = run->uses.count;
    for (MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(op, i));
         !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
      if (!is_in_run(run, mlirOpOperandGetOwner(use)))
        LIST_PUSH(run->uses, (OuterUse){mlirOpOperandGetOwner(use),
                                        mlirOpOperandGetOperandNumber(use), run->leaving.count});
    if (run->uses.count > uses)
      LIST_PUSH(run->leaving, mlirOperationGetResult(op, i));
  }
  return run->leaving.count == before || !mutation_has_effect(op, SHIM_ALLOCATE);
}

static bool wrap_run(Mutation *mutation, const Run *run, MlirOperation after) {
  PieceUse use = {.count = run->leaving.count};
  for (size_t i = 0; i < use.count; i++) {
    use.values[i] = mutation_any_value(mutation, run->ops.items[0],
                                       mlirValueGetType(run->leaving.items[i]), (MlirValue){0});
    if (mlirValueIsNull(use.values[i]))
      return false;
  }
  if (!piece_insert(mutation, regions, COUNT_OF(regions), run->ops.items[0], &use))
    return false;
  for (MlirOperation op = run->ops.items[0], next; !mlirOperationEqual(op, after); op = next) {
    next = mlirOperationGetNextInBlock(op);
    if (!shim_is_constant(op))
      mlirOperationMoveBefore(op, use.hole);
    else
      mlirOperationMoveBefore(op,
                              mlirBlockGetFirstOperation(mutation_entry_block(mutation->function)));
  }
  for (const OuterUse *outer = run->uses.items; outer != run->uses.items + run->uses.count; outer++)
    mlirOperationSetOperand(outer->owner, outer->index, use.results[outer->value]);
  for (size_t i = 0; i < run->leaving.count; i++)
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(use.hole, (intptr_t)i),
                                  run->leaving.items[i]);
  MlirBlock body = mlirOperationGetBlock(use.hole);
  mlirOperationDestroy(use.hole);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); i++)
    if (choices_chance(&mutation->choices, 60))
      mutation_use(mutation, mlirBlockGetArgument(body, i));
  return true;
}

static bool starts_run(MlirOperation op) {
  return mutation_is_statement(op) && !shim_is_constant(op) &&
         !mutation_has_effect(op, SHIM_ALLOCATE) && !mutation_has_effect(op, SHIM_FREE);
}

bool mutate_wrap(Mutation *mutation) {
  MlirOperation op = mutation_pick(mutation, starts_run);
  if (mlirOperationIsNull(op))
    return false;
  Run run = {0};
  for (int left = choices_between(&mutation->choices, 1, 4);
       left && !mlirOperationIsNull(mlirOperationGetNextInBlock(op)) &&
       !mutation_has_effect(op, SHIM_FREE);
       op = mlirOperationGetNextInBlock(op))
    if (!shim_is_constant(op)) {
      LIST_PUSH(run.ops, op);
      left--;
    }
  bool fits = run.ops.count;
  for (size_t i = 0; i < run.ops.count; i++)
    fits &= note_outer_uses(&run, run.ops.items[i]);
  bool wrapped = fits && run.leaving.count <= PIECE_VALUES && wrap_run(mutation, &run, op);
  LIST_FREE(run.ops);
  LIST_FREE(run.leaving);
  LIST_FREE(run.uses);
  return wrapped;
}
