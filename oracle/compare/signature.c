#include "oracle/compare/signature.h"

#include "oracle/interp/call.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/lowered.h"

typedef struct {
  const Register *items;
  uint32_t count;
} Registers;

static Registers arguments_of(const Function *function) {
  return (Registers){function->body.blocks->arguments, function->body.blocks->argument_count};
}

static Registers results_of(const Function *function) {
  const Instr *end = function_find_return(function);
  return end ? (Registers){end->operands, end->operand_count} : (Registers){0};
}

static bool same_type(const Type *a, const Type *b) {
  return a->source.ptr == b->source.ptr ||
         (a->kind != TYPE_POINTER && type_is_scalar(a) && a->kind == b->kind &&
          a->width == b->width && a->format == b->format);
}

static bool same_types(Registers a, Registers b) {
  bool same = a.count == b.count;
  for (uint32_t i = 0; same && i < a.count; i++)
    same = same_type(a.items[i].type, b.items[i].type);
  return same;
}

static Registers add_registers(Arena *arena, Function *wrapper, Registers model) {
  Register *items = ARENA_NEW(arena, Register, model.count);
  for (uint32_t i = 0; i < model.count; i++) {
    items[i] = (Register){wrapper->frame_cells, model.items[i].type};
    wrapper->frame_cells += model.items[i].type->cells;
  }
  return (Registers){items, model.count};
}

const Function *signature_adapt(Arena *arena, const Function *source, const Function *target) {
  // A partial conversion may lower a function's returns and leave its type.
  bool never_returns = source->signature.ptr == target->signature.ptr &&
                       (!results_of(source).count || !results_of(target).count);
  if (never_returns || (same_types(arguments_of(source), arguments_of(target)) &&
                        same_types(results_of(source), results_of(target))))
    return target;
  enum { LOWER, CALL, RAISE, RETURN, STEPS };
  Function *wrapper = ARENA_NEW(arena, Function, 1);
  wrapper->name = target->name;
  // What each step takes, which the one before it gives.
  Registers taken[STEPS + 1] = {arguments_of(source), arguments_of(target), results_of(target),
                                results_of(source)};
  for (int i = 0; i < STEPS; i++)
    taken[i] = add_registers(arena, wrapper, taken[i]);
  Semantics *const semantics[STEPS] = {run_respelling, run_call, run_respelling, run_nothing};
  Instr *steps = ARENA_NEW(arena, Instr, STEPS);
  for (int i = 0; i < STEPS; i++) {
    Registers in = taken[i], out = taken[i + 1];
    steps[i] = (Instr){.run = semantics[i],
                       .operands = in.items,
                       .operand_count = in.count,
                       .results = out.items,
                       .result_count = out.count,
                       .immediate = in.count,
                       .data = target,
                       .name = "the call from outside",
                       .location = target->body.blocks->instrs->location};
    if (semantics[i] == run_respelling &&
        !(steps[i].data = respelling_plan(arena, in.items, in.count, out.items, out.count)))
      return NULL;
  }
  // It shares an id with the block that it leads to.
  Block block = {.instrs = steps,
                 .instr_count = STEPS,
                 .arguments = taken[LOWER].items,
                 .argument_count = taken[LOWER].count,
                 .id = target->first_block,
                 .since = 2};
  wrapper->body = (Region){arena_copy(arena, &block, sizeof block), 1};
  return wrapper;
}
