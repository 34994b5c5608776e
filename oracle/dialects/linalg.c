// Linalg's structured ops on memrefs. A named op carries the region of its generic form, so one
// semantics serves them all.
#include "oracle/interp/elementwise.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/race.h"
#include "oracle/interp/view.h"

#include <mlir-c/AffineExpr.h>
#include <mlir-c/Dialect/Linalg.h>

enum { MAX_LOOPS = 2 * MAX_RANK, NO_LOOP = -1 };

typedef struct {
  const AffineMap *map;
  int loops[MAX_RANK]; // for each dimension, the loop whose index is its subscript
} Indexing;

typedef struct {
  Indexing *operands;
  unsigned loop_count, parallel_count;
  unsigned order[MAX_LOOPS];          // the parallel loops come first
  uint32_t first_output, index_cells; // the latter is where the frame holds the loops' indices
} Structure;

static bool read_indexing(Importer *importer, MlirAffineMap map, const Type *type, Indexing *out) {
  out->map = type_table_map(importer->types, map);
  if (!out->map || type->unranked || mlirAffineMapGetNumSymbols(map) ||
      out->map->result_count != (type->kind == TYPE_MEMREF ? type->rank : 0))
    return false;
  for (unsigned i = 0; i < out->map->result_count; i++) {
    MlirAffineExpr subscript = mlirAffineMapGetResult(map, i);
    out->loops[i] =
        mlirAffineExprIsADim(subscript) ? (int)mlirAffineDimExprGetPosition(subscript) : NO_LOOP;
  }
  return true;
}

// A named op states no iterator types: it reduces over the loops that its output leaves out.
static bool is_parallel(Importer *importer, MlirOperation op, const Indexing *output,
                        unsigned loop) {
  static const Keyword keywords[] = {{"parallel", 1}, {0}};
  MlirAttribute kinds = ir_attr(op, "iterator_types");
  if (!mlirAttributeIsNull(kinds))
    return attribute_keywords(importer, mlirArrayAttrGetElement(kinds, loop), keywords);
  for (unsigned i = 0; i < output->map->result_count; i++)
    if (output->loops[i] == (int)loop)
      return true;
  return false;
}

static void order_loops(Importer *importer, MlirOperation op, const Indexing *output,
                        Structure *it) {
  for (unsigned loop = 0; loop < it->loop_count; loop++)
    if (is_parallel(importer, op, output, loop))
      it->order[it->parallel_count++] = loop;
  for (unsigned loop = 0, next = it->parallel_count; loop < it->loop_count; loop++)
    if (!is_parallel(importer, op, output, loop))
      it->order[next++] = loop;
}

static void import_structured(Importer *importer, MlirOperation op, Instr *instr) {
  Structure *it = ARENA_NEW(importer->arena, Structure, 1);
  const Block *body = instr->regions->blocks;
  MlirAttribute maps = mlirLinalgGetIndexingMapsAttribute(op);
  bool fits = instr->operand_count && instr->regions->block_count == 1 &&
              !mlirAttributeIsNull(maps) &&
              mlirArrayAttrGetNumElements(maps) == instr->operand_count;
  it->operands = ARENA_NEW(importer->arena, Indexing, instr->operand_count);
  for (uint32_t i = 0; fits && i < instr->operand_count; i++)
    fits = read_indexing(importer, mlirAffineMapAttrGetValue(mlirArrayAttrGetElement(maps, i)),
                         instr->operands[i].type, &it->operands[i]);
  if (!fits || it->operands->map->input_count > MAX_LOOPS) {
    import_refuse(importer, instr, "with these indexing maps");
    return;
  }
  it->loop_count = it->operands->map->input_count;
  it->first_output = instr->operand_count - body->instrs[body->instr_count - 1].operand_count;
  it->index_cells = importer->function->frame_cells;
  importer->function->frame_cells += it->loop_count;
  order_loops(importer, op, &it->operands[instr->operand_count - 1], it);
  instr->data = it;
}

// False when some loop has no trips.
static bool find_extents(Machine *machine, const Instr *instr, int64_t *extents) {
  const Structure *it = instr->data;
  for (unsigned loop = 0; loop < it->loop_count; loop++)
    extents[loop] = DYNAMIC;
  for (uint32_t i = 0; i < instr->operand_count; i++) {
    if (instr->operands[i].type->kind != TYPE_MEMREF)
      continue;
    View view = view_require(machine, &instr->operands[i]);
    for (unsigned dimension = 0; dimension < view.rank; dimension++) {
      int loop = it->operands[i].loops[dimension];
      if (loop != NO_LOOP && extents[loop] != DYNAMIC && extents[loop] != view.sizes[dimension])
        machine_stop(machine, STOP_UB, "operands whose sizes disagree");
      if (loop != NO_LOOP)
        extents[loop] = view.sizes[dimension];
    }
  }
  for (unsigned loop = 0; loop < it->loop_count; loop++)
    if (extents[loop] <= 0)
      return false;
  return true;
}

static Cell element_of(Machine *machine, const Instr *instr, uint32_t number,
                       const int64_t *point) {
  const AffineMap *map = ((const Structure *)instr->data)->operands[number].map;
  int64_t subscripts[MAX_RANK];
  AffineFault fault = AFFINE_FINE;
  for (unsigned i = 0; i < map->result_count; i++)
    subscripts[i] = affine_evaluate(&map->results[i], point, &fault);
  if (fault != AFFINE_FINE)
    machine_stop(machine, STOP_UB, "an indexing map that has no value here");
  return view_element(machine, &instr->operands[number], subscripts);
}

static void run_point(Machine *machine, const Instr *instr, const int64_t *point) {
  const Structure *it = instr->data;
  const Block *body = instr->regions->blocks;
  for (unsigned loop = 0; loop < it->loop_count; loop++)
    machine->frame[it->index_cells + loop] = cell_index(point[loop]);
  for (uint32_t i = 0; i < body->argument_count; i++) {
    const Register *argument = &body->arguments[i];
    if (instr->operands[i].type->kind != TYPE_MEMREF) {
      machine_assign(machine, argument, &instr->operands[i], 1);
      continue;
    }
    Cell pointer = element_of(machine, instr, i, point);
    memory_load(machine, &pointer, argument->type, 0, machine_cells(machine, argument));
  }
  const Instr *yield = machine_run_scope(machine, instr->regions);
  for (uint32_t i = 0; i < yield->operand_count; i++) {
    Cell pointer = element_of(machine, instr, it->first_output + i, point);
    memory_store(machine, &pointer, yield->operands[i].type, 0, operand(machine, yield, i));
  }
}

// Steps the loops `first` up to `end` of the order; false once they wrap around.
static bool next_point(const Structure *it, unsigned first, unsigned end, const int64_t *extents,
                       int64_t *point) {
  for (unsigned i = end; i-- > first;) {
    unsigned loop = it->order[i];
    if (++point[loop] < extents[loop])
      return true;
    point[loop] = 0;
  }
  return false;
}

static void run_structured(Machine *machine, const Instr *instr) {
  const Structure *it = instr->data;
  int64_t extents[MAX_LOOPS], point[MAX_LOOPS] = {0};
  if (!find_extents(machine, instr, extents))
    return;
  race_open(machine);
  do {
    race_next_iteration(machine);
    do
      run_point(machine, instr, point);
    while (next_point(it, it->parallel_count, it->loop_count, extents, point));
  } while (next_point(it, 0, it->parallel_count, extents, point));
  race_close(machine);
}

static void import_index(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->immediate = attribute_integer(op, "dim", 0);
}

// The verifier keeps this op directly inside a structured one.
static void run_index(Machine *machine, const Instr *instr) {
  const Structure *it = instr->parent->data;
  *result(machine, instr, 0) = machine->frame[it->index_cells + instr->immediate];
}

#define STRUCTURED(name)                                                                           \
  {"linalg." name, run_structured, import_structured, 0,                                           \
   TRAIT_READS | TRAIT_WRITES | TRAIT_LOOP | TRAIT_UNCOUNTED}

const OpDef linalg_ops[] = {
    STRUCTURED("generic"),
    STRUCTURED("fill"),
    STRUCTURED("copy"),
    STRUCTURED("map"),
    STRUCTURED("reduce"),
    STRUCTURED("transpose"),
    STRUCTURED("broadcast"),
    STRUCTURED("add"),
    STRUCTURED("sub"),
    STRUCTURED("mul"),
    STRUCTURED("dot"),
    STRUCTURED("matvec"),
    STRUCTURED("matmul"),
    STRUCTURED("batch_matmul"),
    STRUCTURED("conv_1d"),
    STRUCTURED("conv_2d"),
    {"linalg.index", run_index, import_index, 0, 0},
    {"linalg.yield", run_nothing, NULL, 0, 0},
    {0},
};
