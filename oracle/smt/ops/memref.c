// The memref dialect's allocations and accesses.
#include "oracle/smt/access.h"
#include "oracle/smt/arguments.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/layout.h"
#include "oracle/smt/ops/arithmetic.h"

// A strided layout is linear, so its offset and strides can be read off at the unit vectors.
static void apply_layout(Encoder *encoder, const Type *type, const Register *symbols,
                         Layout *view) {
  Term inputs[MAX_AFFINE_INPUTS], zero = encoder_word(encoder, 0);
  for (unsigned i = 0; i < type->rank; i++)
    inputs[i] = view->strides[i] = zero;
  if (type->mapped) {
    encoder_undefined(encoder, encoder_truth(encoder, type->mapped->overlaps));
    return;
  }
  const AffineMap *map = type->layout_map;
  layout_indices(encoder, symbols, map->input_count - type->rank, inputs + type->rank);
  MapFaults faults = layout_no_faults(encoder);
  Term lowest = view->offset = layout_evaluate(encoder, map->results, inputs, &faults);
  for (unsigned i = 0; i < type->rank; i++) {
    inputs[i] = encoder_word(encoder, 1);
    Term stride = view->strides[i] =
        bv_sub(layout_evaluate(encoder, map->results, inputs, &faults), view->offset);
    inputs[i] = zero;
    faults.overflows = bv_or(faults.overflows, bv_not(bv_between(stride, -INT32_MAX, INT32_MAX)));
    lowest = bv_add(lowest,
                    bv_ite(bv_negative(stride), bv_mul(stride, bv_plus(view->sizes[i], -1)), zero));
  }
  encoder_lose(encoder, bv_or(faults.overflows, faults.bad_divisor),
               "with a layout of such large numbers");
  encoder_undefined(encoder, layout_overlaps(encoder, view));
  encoder_undefined(encoder, bv_but(bv_negative(lowest), layout_is_empty(encoder, view)));
}

// `operands` are the dynamic sizes, then the layout's symbols.
static Layout shape_of_allocation(Encoder *encoder, const Type *type, const Register *operands) {
  Layout view = {.rank = type->rank};
  Term count = encoder_word(encoder, 1), overflows = encoder_truth(encoder, false);
  for (unsigned i = 0; i < type->rank; i++) {
    view.sizes[i] = type->shape[i] == DYNAMIC ? encoder_integer(encoder, operands++)
                                              : encoder_word(encoder, type->shape[i]);
    encoder_undefined(encoder, bv_negative(view.sizes[i]));
    overflows = i ? bv_or(overflows, bv_overflows(BV_MUL, false, count, view.sizes[i])) : overflows;
    count = bv_mul(count, view.sizes[i]);
  }
  encoder_open(encoder, overflows, "with a size that no machine has");
  layout_set_row_major(encoder, &view);
  if (type->layout_map)
    apply_layout(encoder, type, operands, &view);
  return view;
}

static Layout allocate(Encoder *encoder, const Instr *instr, ObjectKind kind,
                       const Register *sizes) {
  const Type *type = instr->results->type;
  Layout view = shape_of_allocation(encoder, type, sizes);
  view.base = allocation_make(encoder, kind, type->element, layout_span(encoder, type, &view),
                              instr->immediate ? (uint64_t)instr->immediate : type->element->align,
                              PLANE_POISON);
  layout_encode(encoder, type, &view, encoder_result(encoder, instr, 0));
  return view;
}

static void encode_allocate(Encoder *encoder, const Instr *instr) {
  allocate(encoder, instr, (ObjectKind)instr->variant, instr->operands);
}

static void encode_dealloc(Encoder *encoder, const Instr *instr) {
  Layout view = layout_require(encoder, instr->operands);
  access_release(encoder, &view.base);
}

static void encode_realloc(Encoder *encoder, const Instr *instr) {
  Layout old = layout_require(encoder, instr->operands);
  Layout new = allocate(encoder, instr, OBJECT_HEAP, instr->operands + 1);
  Term kept = bv_ite(bv_slt(*old.sizes, *new.sizes), *old.sizes, *new.sizes);
  access_copy(encoder, &new.base, 0, &old.base, 0,
              bv_times(kept, (int64_t)instr->results->type->element->stride), true);
  access_release(encoder, &old.base);
}

static void encode_alloca_scope(Encoder *encoder, const Instr *instr) {
  StackMark mark = allocation_mark(encoder);
  encoder_set_all(encoder, instr->results,
                  flow_region(encoder, instr->regions, instr->result_count), instr->result_count);
  allocation_pop(encoder, mark, true);
}

static void encode_get_global(Encoder *encoder, const Instr *instr) {
  Layout view = shape_of_allocation(encoder, instr->results->type, instr->operands);
  view.base = arguments_symbol(encoder, ((const Global *)instr->data)->name);
  layout_encode(encoder, instr->results->type, &view, encoder_result(encoder, instr, 0));
}

// The memref's indices follow it.
static Scalar element_pointer(Encoder *encoder, const Register *memref) {
  Term indices[MAX_RANK];
  layout_indices(encoder, memref + 1, memref->type->rank, indices);
  Layout view = layout_require(encoder, memref);
  return layout_element(encoder, memref->type, &view, indices);
}

static void encode_load(Encoder *encoder, const Instr *instr) {
  Scalar pointer = element_pointer(encoder, instr->operands);
  access_load(encoder, &pointer, instr->results->type, (uint64_t)instr->immediate,
              encoder_result(encoder, instr, 0));
}

static void encode_store(Encoder *encoder, const Instr *instr) {
  Scalar pointer = element_pointer(encoder, instr->operands + 1);
  access_store(encoder, &pointer, instr->operands->type, (uint64_t)instr->immediate,
               encoder_operand(encoder, instr, 0));
}

// The generic form has a region in place of an operand and a kind.
static void encode_atomic_rmw(Encoder *encoder, const Instr *instr) {
  const Type *type = instr->results->type;
  Scalar pointer = element_pointer(encoder, instr->operands + !instr->region_count);
  Scalar *old = encoder_result(encoder, instr, 0), combined;
  Spot spot = access_check(encoder, &pointer, encoder_word(encoder, (int64_t)type->size), 0,
                           ACCESS_READ | ACCESS_WRITE | ACCESS_ATOMIC);
  access_synchronize(encoder, spot, 0);
  access_read(encoder, spot, type, old);
  Scalars updated = &combined;
  if (instr->region_count) {
    encoder_set(encoder, instr->regions->blocks->arguments, old);
    updated = *flow_region(encoder, instr->regions, 1);
  } else {
    combined = arithmetic_combine(encoder, *(const Combiner *)instr->data, 0, type, old,
                                  encoder_operand(encoder, instr, 0));
  }
  if (type->cells != 1 || !updated)
    encoder_refuse(encoder, "in this form");
  access_write(encoder, spot, type, updated);
  access_synchronize(encoder, spot, 0);
}

typedef struct {
  const Type *types[2];
  Layout views[2]; // from and to
  bool finds_overlap;
  const Term *outer; // the element that is being written, while the overlap is sought
  Term overlaps, moves;
} Copy;

static Spot spot_in(Encoder *encoder, const Copy *copy, unsigned side, const Term *indices) {
  Scalar pointer = layout_locate(encoder, copy->types[side], &copy->views[side], indices);
  return allocation_resolve(encoder, &pointer);
}

static void for_each_element(Encoder *encoder, const Instr *instr, Copy *copy,
                             void (*body)(Encoder *, const Nest *)) {
  Nest nest = {instr, copy->views->rank, .body = body, .context = copy};
  for (unsigned i = 0; i < nest.rank; i++) {
    nest.lower[i] = encoder_word(encoder, 0);
    nest.upper[i] = copy->views->sizes[i];
    nest.step[i] = encoder_word(encoder, 1);
  }
  flow_nest(encoder, &nest);
}

static void note_overlap(Encoder *encoder, const Nest *nest) {
  Copy *copy = nest->context;
  Term size = encoder_word(encoder, (int64_t)copy->types[0]->element->size);
  Term meet = access_overlap(spot_in(encoder, copy, 0, nest->point), size,
                             spot_in(encoder, copy, 1, copy->outer), size);
  copy->overlaps = bv_or(copy->overlaps, bv_and(encoder->state.guard, meet));
}

static void copy_element(Encoder *encoder, const Nest *nest) {
  Copy *copy = nest->context;
  const Type *element = copy->types[0]->element;
  Scalar from = layout_locate(encoder, copy->types[0], &copy->views[0], nest->point);
  Scalar to = layout_locate(encoder, copy->types[1], &copy->views[1], nest->point);
  if (copy->finds_overlap) {
    copy->outer = nest->point;
    Term moves = bv_ne(spot_in(encoder, copy, 0, nest->point).offset,
                       spot_in(encoder, copy, 1, nest->point).offset);
    copy->moves = bv_or(copy->moves, bv_and(encoder->state.guard, moves));
    for_each_element(encoder, nest->instr, copy, note_overlap);
  }
  access_copy(encoder, &to, 0, &from, 0, encoder_word(encoder, (int64_t)element->size), true);
  // One lowering copies the bytes between elements too, and the other does not.
  for (uint64_t at = element->size; at < element->stride; at++) {
    Scalar gap = access_offset(to, encoder_word(encoder, (int64_t)at));
    Scalar anything = scalar_of(encoder_choose(encoder, encoder_word(encoder, (int64_t)at), 8));
    anything.open = bv_like(anything.bits, ~(Bits)0);
    access_fill(encoder, &gap, 0, &anything, encoder_word(encoder, 1));
  }
}

static bool is_dense(Encoder *encoder, const Type *type, const Layout *view) {
  Layout dense = *view;
  layout_set_row_major(encoder, &dense);
  bool is = !type->mapped && type->element->size == type->element->stride;
  for (unsigned i = 0; i < view->rank; i++)
    is &= dense.strides[i] == view->strides[i] || bv_is(view->sizes[i], 1);
  return is;
}

static void encode_copy(Encoder *encoder, const Instr *instr) {
  Term no = encoder_truth(encoder, false);
  Copy copy = {
      {instr->operands[0].type, instr->operands[1].type},
      {layout_require(encoder, &instr->operands[0]), layout_require(encoder, &instr->operands[1])},
      .overlaps = no,
      .moves = no};
  Layout *from = &copy.views[0], *to = &copy.views[1];
  if (from->rank != to->rank)
    encoder_refuse(encoder, "between different ranks");
  for (unsigned i = 0; i < from->rank; i++)
    encoder_undefined(encoder, bv_ne(from->sizes[i], to->sizes[i]));
  if (is_dense(encoder, copy.types[0], from) && is_dense(encoder, copy.types[1], to)) {
    int64_t stride = (int64_t)copy.types[0]->element->stride;
    Scalar first = access_offset(from->base, bv_times(from->offset, stride));
    Scalar target = access_offset(to->base, bv_times(to->offset, stride));
    access_copy(encoder, &target, 0, &first, 0,
                bv_times(layout_element_count(encoder, from), stride), false);
    return;
  }
  Term is_same = bv_eq(allocation_resolve(encoder, &from->base).object,
                       allocation_resolve(encoder, &to->base).object);
  copy.finds_overlap = !bv_never(is_same);
  for_each_element(encoder, instr, &copy, copy_element);
  encoder_undefined(encoder, bv_and(copy.overlaps, copy.moves));
}

const Encoding memref_encodings[] = {
    {"memref.get_global", NULL, encode_get_global, "name"},
    {"memref.alloc memref.alloca", NULL, encode_allocate, "alignment"},
    {"memref.dealloc", NULL, encode_dealloc, NULL},
    {"memref.realloc", NULL, encode_realloc, "alignment"},
    {"memref.alloca_scope", NULL, encode_alloca_scope, NULL},
    {"memref.load", NULL, encode_load, "alignment"},
    {"memref.store", NULL, encode_store, "alignment"},
    {"memref.copy", NULL, encode_copy, NULL},
    {"memref.atomic_rmw memref.generic_atomic_rmw", NULL, encode_atomic_rmw, "kind"},
    {0},
};
