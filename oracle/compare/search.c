#include "oracle/compare/search.h"

#include "oracle/interp/control.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/inputs.h"
#include "oracle/interp/make_value.h"
#include "oracle/interp/memory.h"

#include <math.h>

enum {
  MAX_CONSTANTS = 256,
  MAX_CALL_DEPTH = 2,
  SMALL_EXTENT = 8,
  MIDDLE_EXTENT = 128,
  LARGE_EXTENT = 2048,
  MAX_EXTENT = 1 << 16,
  MAX_REPAIRED_ALIGN = 64,
  TWEAKED_PLACES = 16, // a buffer's later numbers change only all at once
};

static void add_constant(Search *search, Constant constant) {
  if (constant.integer > search->largest && constant.integer <= MAX_EXTENT)
    search->largest = constant.integer;
  for (size_t i = 0; i < search->constants.count; i++)
    if (search->constants.items[i].integer == constant.integer &&
        search->constants.items[i].real == constant.real)
      return;
  if (search->constants.count < MAX_CONSTANTS)
    LIST_PUSH(search->constants, constant);
}

static void add_integer(Search *search, int64_t integer) {
  add_constant(search, (Constant){integer, (double)integer});
}

static void add_cell(Search *search, const Type *type, const Cell *cell) {
  if (type->kind == TYPE_INTEGER) {
    add_integer(search, (int64_t)bits_signed(cell->bits, type->width));
  } else if (type->kind == TYPE_REAL && type->format != REAL_OTHER) {
    double real = real_decode(cell->bits, type->format);
    add_constant(search, (Constant){fabs(real) < INT32_MAX ? (int64_t)real : 0, real});
  }
}

static void add_affine(Search *search, const AffineExpr *expr) {
  if (expr->kind != AFFINE_LINEAR) {
    add_affine(search, expr->left);
    add_affine(search, expr->right);
  } else if (expr->constant != INT64_MIN) {
    add_integer(search, llabs(expr->constant));
  }
}

static void harvest(Search *search, const Region *region, unsigned depth);

static bool runs_as(const Instr *instr, const char *name) {
  return instr->row && string_equal(instr->name, name);
}

static void harvest_instr(Search *search, const Instr *instr, unsigned depth) {
  if (instr->run == run_constant) {
    add_cell(search, instr->results->type, instr->data);
  } else if (instr->run == run_switch) {
    for (uint32_t i = 0; i + 1 < instr->successor_count; i++)
      add_cell(search, instr->operands->type, (const Cell *)instr->data + i);
  } else if (runs_as(instr, "scf.index_switch")) {
    for (uint32_t i = 0; i + 1 < instr->region_count; i++)
      add_integer(search, ((const int64_t *)instr->data)[i]);
  } else if (runs_as(instr, "affine.if")) {
    const AffineMap *set = instr->data;
    for (unsigned i = 0; i < set->result_count; i++)
      add_affine(search, &set->results[i]);
  } else if (instr_callee(instr) && depth < MAX_CALL_DEPTH &&
             search->constants.count < MAX_CONSTANTS) {
    harvest(search, &instr_callee(instr)->body, depth + 1);
  }
  for (uint32_t i = 0; i < instr->region_count; i++)
    harvest(search, &instr->regions[i], depth);
}

static void harvest(Search *search, const Region *region, unsigned depth) {
  for (const Block *block = region->blocks; block < region->blocks + region->block_count; block++)
    for (uint32_t i = 0; i < block->instr_count; i++)
      harvest_instr(search, &block->instrs[i], depth);
}

static uint32_t argument_count(const Search *search) {
  return search->function->body.blocks->argument_count;
}

static void harvest_sizes(Search *search) {
  for (uint32_t i = 0; i < argument_count(search); i++) {
    const Type *type = input_argument_type(search->function, i);
    for (unsigned j = 0; type->kind == TYPE_MEMREF && !type->unranked && j < type->rank; j++) {
      int64_t size = type->shape[j];
      if (size != DYNAMIC)
        add_integer(search, size);
      if (size >= SMALL_EXTENT && (!search->full_size || size < search->full_size))
        search->full_size = size;
    }
  }
}

Search search_begin(const Program *program, const Function *function) {
  Search search = {.program = program, .function = function};
  search.seen = xcalloc(program->block_count, 1);
  add_integer(&search, 0);
  harvest_sizes(&search);
  harvest(&search, &function->body, 0);
  return search;
}

void search_free(Search *search) {
  LIST_FREE(search->constants);
  LIST_FREE(search->parents);
  free(search->seen);
}

void search_learn(Search *search, const Input *input, const Machine *source) {
  bool is_new = !search->parents.count;
  for (size_t i = 0; i < source->reached.count; i++) {
    is_new |= !search->seen[source->reached.items[i]];
    search->seen[source->reached.items[i]] = 1;
  }
  if (is_new)
    LIST_PUSH(search->parents, *input);
}

// A later tweak of the same place replaces the earlier; when there is no room, the oldest goes.
static void add_tweak(Input *input, Tweak tweak) {
  unsigned kept = 0;
  for (unsigned i = input->tweak_count == MAX_TWEAKS; i < input->tweak_count; i++)
    if (input->tweaks[i].argument != tweak.argument || input->tweaks[i].place != tweak.place)
      input->tweaks[kept++] = input->tweaks[i];
  input->tweaks[kept] = tweak;
  input->tweak_count = kept + 1;
}

static Constant pick_constant(Search *search) {
  Rng *rng = &search->rng;
  Constant constant = search->constants.items[rng_below(rng, search->constants.count)];
  Constant other = search->constants.items[rng_below(rng, search->constants.count)];
  int64_t step = 0;
  switch (rng_below(rng, 8)) {
  case 0: step = 1; break;
  case 1: step = -1; break;
  case 2: step = (int64_t)rng_below(rng, 65) - 32; break;
  case 3: step = rng_below(rng, 2) ? other.integer : (int64_t)(0 - (uint64_t)other.integer); break;
  case 4: constant = (Constant){(int64_t)(0 - (uint64_t)constant.integer), -constant.real}; break;
  default: break;
  }
  return (Constant){(int64_t)((uint64_t)constant.integer + (uint64_t)step),
                    constant.real + (double)step};
}

static bool may_be_null(const Function *function, uint32_t argument) {
  const Parameter *parameter = function->parameters ? &function->parameters[argument] : NULL;
  return input_argument_type(function, argument)->kind == TYPE_POINTER &&
         !(parameter && (parameter->pointee || (parameter->promises & PARAMETER_NON_NULL) ||
                         (parameter->size && !(parameter->promises & PARAMETER_OR_NULL))));
}

static void mutate(Search *search, Input *input) {
  Rng *rng = &search->rng;
  if (!argument_count(search) || rng_below(rng, 8) == 0) {
    input->number = (unsigned)rng_below(rng, 1 << 16);
    return;
  }
  Constant constant = pick_constant(search);
  if (rng_below(rng, 16) == 0 && constant.integer > 0 && constant.integer <= MAX_EXTENT) {
    input->extent = constant.integer;
    return;
  }
  Tweak tweak = {(uint32_t)rng_below(rng, argument_count(search)), TWEAK_ALL, constant.integer,
                 constant.real};
  const Type *type = input_argument_type(search->function, tweak.argument);
  if (may_be_null(search->function, tweak.argument) && rng_below(rng, 16) == 0)
    tweak.place = TWEAK_NULL;
  else if (type->kind != TYPE_INTEGER && type->kind != TYPE_REAL && rng_below(rng, 3))
    tweak.place = (uint32_t)rng_below(rng, 1 + rng_below(rng, TWEAKED_PLACES));
  add_tweak(input, tweak);
}

Input search_propose(Search *search) {
  // The latest parent is the deepest, as a rule.
  size_t count = search->parents.count;
  Input input =
      search->parents.items[search->proposals++ % 2 ? rng_below(&search->rng, count) : count - 1];
  do
    mutate(search, &input);
  while (rng_below(&search->rng, 3) == 0);
  return input;
}

bool search_full_size(const Search *search, Input *input) {
  int64_t size = input->extent = search->full_size;
  for (uint32_t i = 0; size && i < argument_count(search); i++) {
    const Type *type = input_argument_type(search->function, i);
    if (input_is_integer(type) && type->width >= 16)
      add_tweak(input, (Tweak){i, TWEAK_ALL, size, 0});
  }
  return input->tweak_count;
}

static bool has_open_buffer(const Function *function) {
  for (uint32_t i = 0; i < function->body.blocks->argument_count; i++) {
    const Type *type = input_argument_type(function, i);
    if (type->kind == TYPE_POINTER ? make_is_open(type) : type->unranked)
      return true;
    for (unsigned j = 0; type->kind == TYPE_MEMREF && j < type->rank; j++)
      if (type->shape[j] == DYNAMIC)
        return true;
  }
  return false;
}

bool search_repair(const Search *search, Input *input, const Machine *source) {
  if (source->stop != STOP_UB)
    return false;
  if (source->met_misalignment) {
    input->least_align = input->least_align ? 2 * input->least_align : 2;
    return input->number % STYLE_COUNT == STYLE_RANDOM && input->least_align <= MAX_REPAIRED_ALIGN;
  }
  // Running off the end shows as an access or an index out of bounds, or as a poison address.
  bool ran_off = source->stop_site && (source->stop_site->traits & (TRAIT_READS | TRAIT_WRITES));
  int64_t large = search->largest < LARGE_EXTENT ? LARGE_EXTENT : search->largest + 1;
  if (!ran_off || input->extent >= large || !has_open_buffer(search->function))
    return false;
  input->extent = input->extent < MIDDLE_EXTENT ? MIDDLE_EXTENT : large;
  return true;
}
