// The vector dialect. An op under vector.mask is never reached, since that op is not encoded.
#include "oracle/dialects/vector_lane.h"
#include "oracle/dialects/vector_memory.h"
#include "oracle/dialects/vector_reduce.h"
#include "oracle/smt/access.h"
#include "oracle/smt/effect.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/layout.h"
#include "oracle/smt/ops/arithmetic.h"

static void encode_extract(Encoder *encoder, const Instr *instr) {
  encode_move_at(encoder, instr, 1, instr->operands->type);
}

static void encode_insert(Encoder *encoder, const Instr *instr) {
  encode_move_at(encoder, instr, 2, instr->results->type);
}

static void encode_create_mask(Encoder *encoder, const Instr *instr) {
  const Type *type = instr->results->type;
  Scalar limits[MAX_RANK], *out = encoder_result(encoder, instr, 0);
  for (uint32_t i = 0; i < instr->operand_count; i++)
    limits[i] = *encoder_operand(encoder, instr, i);
  EACH_POSITION(type, position, lane) {
    Term is_set = encoder_truth(encoder, true);
    for (uint32_t i = 0; i < instr->operand_count; i++)
      is_set = bv_and(is_set, bv_slt(encoder_word(encoder, position[i]), limits[i].bits));
    out[lane] = scalar_mix(is_set, limits, instr->operand_count);
  }
}

static void encode_reduction(Encoder *encoder, const Instr *instr) {
  Combiner combiner = ((const VectorReduction *)instr->data)->combiner;
  const Type *type = instr->operands->type;
  Scalars lanes = encoder_operand(encoder, instr, 0);
  bool has_accumulator = instr->operand_count > 1;
  Scalar total = has_accumulator ? *encoder_operand(encoder, instr, 1) : *lanes;
  for (uint32_t lane = !has_accumulator; lane < type->cells; lane++)
    total = arithmetic_combine(encoder, combiner, instr->flags, type, &total, &lanes[lane]);
  // Without an accumulator a sum may start at +0, which turns -0 into that.
  if (!has_accumulator && combiner.domain == COMBINE_FLOAT && combiner.op == FLOAT_ADD) {
    Term is_open = bv_equals(total.bits, bits_sign(type->width));
    total.open = bv_ite(is_open, total.bits, total.open);
    total.bits = bv_ite(bv_and(is_open, encoder_choose(encoder, total.bits, 1)),
                        bv_like(total.bits, 0), total.bits);
  }
  encoder_set_scalar(encoder, instr->results, total);
}

static void encode_multi_reduction(Encoder *encoder, const Instr *instr) {
  const VectorReduction *reduction = instr->data;
  const Type *type = instr->operands->type;
  unsigned reduced = 0;
  for (uint32_t i = 0; i < reduction->dimensions.count; i++)
    reduced |= 1U << reduction->dimensions.items[i];
  Scalars lanes = encoder_operand(encoder, instr, 0), start = encoder_operand(encoder, instr, 1);
  Scalar *out = encoder_result(encoder, instr, 0);
  memcpy(out, start, instr->results->type->cells * sizeof *out);
  EACH_POSITION(type, position, lane) {
    Scalar *total = &out[kept_lane(type, position, reduced)];
    *total =
        arithmetic_combine(encoder, reduction->combiner, FAST_INEXACT, type, total, &lanes[lane]);
  }
}

// What is printed follows from the row, the attributes, and the operand's type and value.
static void encode_print(Encoder *encoder, const Instr *instr) {
  uint64_t detail =
      hash_combine(hash_combine(pointer_key(instr->row), pointer_key(instr->attributes.ptr)),
                   instr->operand_count ? pointer_key(instr->operands->type->source.ptr) : 0);
  effect_add(encoder, (Effect){.kind = "a print",
                               .detail = detail,
                               .registers = instr->operands,
                               .value_count = instr->operand_count});
}

// One op's way through the elements of a memref.
typedef struct {
  const Type *type;
  Layout view;
  Access access;
  bool follows_strides; // past the end of a dimension
} Lanes;

static Lanes lanes_of(Encoder *encoder, const Register *memref, const Type *vector, Access access) {
  const Type *type = memref->type, *element = type->element;
  if (element->width != vector->width ||
      (element->kind == TYPE_VECTOR ? element->rank > vector->rank
                                    : vector->count > 1 && element->width != element->stride * 8))
    encoder_refuse(encoder, "on elements of this type");
  return (Lanes){type, layout_require(encoder, memref), access,
                 encoder->is_target && type->rank >= 2 && !type->mapped &&
                     type->strides[type->rank - 1] == 1};
}

// Where it is not active, a lane that is read stays as it was.
static void access_lane(Encoder *encoder, const Lanes *lanes, const Term *indices, Term is_active,
                        Scalar *cells, uint64_t align) {
  if (bv_never(is_active))
    return;
  const Type *element = lanes->type->element;
  State outer = flow_enter(encoder, is_active);
  if (lanes->follows_strides)
    encoder_undefined(encoder, layout_is_empty(encoder, &lanes->view));
  Scalar pointer = (lanes->follows_strides ? layout_locate : layout_element)(encoder, lanes->type,
                                                                             &lanes->view, indices);
  if (lanes->access == ACCESS_WRITE) {
    access_store(encoder, &pointer, element, align, cells);
  } else {
    Scalar *read = encoder_new_cells(encoder, element);
    access_load(encoder, &pointer, element, align, read);
    for (uint32_t i = 0; i < element->cells; i++)
      cells[i] = scalar_ite(is_active, &read[i], &cells[i]);
  }
  flow_leave(encoder, outer, is_active);
}

static Scalar *copy_of(Encoder *encoder, const Type *type, Scalars cells) {
  return memcpy(encoder_new_cells(encoder, type), cells, type->cells * sizeof *cells);
}

static void access_slice(Encoder *encoder, const Register *memref, const Term *start,
                         const Type *type, Scalar *cells, Scalars mask, uint64_t align,
                         Access access) {
  Lanes lanes = lanes_of(encoder, memref, type, access);
  const Type *element = lanes.type->element;
  unsigned rank = element->kind == TYPE_VECTOR ? type->rank - element->rank : type->rank;
  int64_t position[MAX_RANK] = {0};
  Term indices[MAX_RANK];
  do {
    memcpy((void *)indices, (const void *)start, lanes.view.rank * sizeof(Term));
    for (unsigned i = 1; i <= rank; i++)
      if (i <= lanes.view.rank)
        indices[lanes.view.rank - i] = bv_plus(indices[lanes.view.rank - i], position[rank - i]);
      else
        encoder_undefined(encoder, encoder_truth(encoder, position[rank - i]));
    access_lane(encoder, &lanes, indices,
                mask ? encoder_defined(encoder, mask++) : encoder_truth(encoder, true), cells,
                align);
    cells += element->cells;
    align = 0;
  } while (view_next_index(rank, type->shape, position));
}

void layout_access_vector(Encoder *encoder, const Register *memref, const Term *indices,
                          const Register *vector, uint64_t align, Access access) {
  Scalar *cells = copy_of(encoder, vector->type,
                          access == ACCESS_READ ? encoder_poison(encoder, vector->type)
                                                : encoder_get(encoder, vector));
  access_slice(encoder, memref, indices, vector->type, cells, NULL, align, access);
  encoder_set(encoder, vector, cells);
}

static void encode_load_or_store(Encoder *encoder, const Instr *instr) {
  const Register *memref = &instr->operands[!instr->result_count];
  Term indices[MAX_RANK];
  layout_indices(encoder, memref + 1, memref->type->rank, indices);
  layout_access_vector(encoder, memref, indices,
                       instr->result_count ? instr->results : instr->operands,
                       (uint64_t)instr->immediate, (Access)instr->variant);
}

// The masked ops end in a mask and a vector: the one to store, or the lanes that a load keeps.
static Scalar *masked_lanes(Encoder *encoder, const Instr *instr, Term *indices) {
  const Register *vector = &instr->operands[instr->operand_count - 1];
  layout_indices(encoder, instr->operands + 1, instr->operands->type->rank, indices);
  Scalar *cells = copy_of(encoder, vector->type, encoder_get(encoder, vector));
  if (instr->result_count)
    encoder_set(encoder, instr->results, cells);
  return cells;
}

static void encode_masked(Encoder *encoder, const Instr *instr) {
  Term indices[MAX_RANK];
  Scalar *cells = masked_lanes(encoder, instr, indices);
  access_slice(encoder, instr->operands, indices, instr->operands[instr->operand_count - 1].type,
               cells, encoder_operand(encoder, instr, instr->operand_count - 2),
               (uint64_t)instr->immediate, (Access)instr->variant);
}

// Gather and scatter add an offset of their own to each lane; expand and compress count up.
static void encode_lane_by_lane(Encoder *encoder, const Instr *instr) {
  unsigned rank = instr->operands->type->rank;
  Term indices[MAX_RANK] = {encoder_word(encoder, 0)};
  Scalar *cells = masked_lanes(encoder, instr, indices);
  const Register *mask = &instr->operands[instr->operand_count - 2];
  Scalars offsets = instr->operand_count == rank + 4 ? encoder_get(encoder, mask - 1) : NULL;
  Scalars set = encoder_get(encoder, mask);
  Lanes lanes =
      lanes_of(encoder, instr->operands, instr->operands->type->element, (Access)instr->variant);
  Term *last = &indices[rank ? rank - 1 : 0], start = *last, taken = bv_like(start, 0);
  for (uint32_t i = 0; i < mask->type->cells; i++) {
    Term is_active = encoder_defined(encoder, &set[i]);
    State outer = flow_enter(encoder, is_active);
    *last =
        bv_add(start, offsets ? bv_resize(encoder_defined(encoder, &offsets[i]), 64, true) : taken);
    for (uint32_t j = 0; offsets && !instr->result_count && j < i; j++)
      encoder_undefined(encoder, bv_and(set[j].bits, bv_eq(offsets[j].bits, offsets[i].bits)));
    encoder->state.guard = outer.guard;
    access_lane(encoder, &lanes, indices, is_active, &cells[i], 0);
    taken = bv_add(taken, bv_resize(is_active, 64, false));
  }
}

static void encode_transfer(Encoder *encoder, const Instr *instr) {
  const VectorTransfer *transfer = instr->data;
  bool is_read = instr->variant == ACCESS_READ;
  const Register *memref = &instr->operands[!is_read],
                 *vector = is_read ? instr->results : instr->operands;
  const Register *padding = memref + 1 + memref->type->rank, *mask = padding + is_read;
  Lanes lanes = lanes_of(encoder, memref, vector->type, (Access)instr->variant);
  lanes.follows_strides = false;
  Term start[MAX_RANK] = {0}, indices[MAX_RANK];
  layout_indices(encoder, memref + 1, lanes.view.rank, start);
  Scalar *cells = is_read ? encoder_result(encoder, instr, 0)
                          : copy_of(encoder, vector->type, encoder_get(encoder, vector));
  int64_t position[MAX_RANK] = {0};
  do {
    memcpy((void *)indices, (const void *)start, sizeof indices);
    Term is_active = encoder_truth(encoder, true);
    for (unsigned i = 0; i < transfer->rank; i++) {
      int dimension = transfer->memref_dimension[i];
      if (dimension == BROADCAST)
        continue;
      indices[dimension] = bv_plus(indices[dimension], position[i]);
      if (!transfer->in_bounds[i])
        is_active = bv_and(is_active, bv_slt(indices[dimension], lanes.view.sizes[dimension]));
    }
    if (mask < instr->operands + instr->operand_count) {
      State outer = flow_enter(encoder, is_active);
      Scalars set =
          encoder_get(encoder, mask) + transfer_mask_lane(transfer, vector->type, position);
      is_active = bv_and(is_active, encoder_defined(encoder, set));
      encoder->state.guard = outer.guard;
    }
    if (is_read)
      memcpy(cells, encoder_get(encoder, padding), padding->type->cells * sizeof *cells);
    access_lane(encoder, &lanes, indices, is_active, cells, 0);
    cells += lanes.type->element->cells;
  } while (view_next_index(transfer->rank, vector->type->shape, position));
}

const Encoding vector_encodings[] = {
    {"vector.broadcast vector.from_elements vector.to_elements vector.interleave "
     "vector.deinterleave "
     "vector.transpose vector.extract_strided_slice vector.insert_strided_slice vector.step "
     "vector.constant_mask",
     NULL, encode_move, "permutation offsets sizes strides mask_dim_sizes"},
    {"vector.extract llvm.extractelement", NULL, encode_extract, "static_position"},
    {"vector.insert llvm.insertelement", NULL, encode_insert, "static_position"},
    {"vector.create_mask", NULL, encode_create_mask, NULL},
    {"vector.reduction", NULL, encode_reduction, "kind fastmath"},
    {"vector.multi_reduction", NULL, encode_multi_reduction, "kind reduction_dims"},
    {"vector.print", NULL, encode_print, "punctuation stringLiteral"},
    {"@printI64(i) @printU64(i) @printF32(f) @printF64(f) @printF16(i) @printBF16(i) "
     "@printNewline() @printComma() @printOpen() @printClose()",
     NULL, encode_print, NULL},
    {"vector.load vector.store", NULL, encode_load_or_store, "alignment"},
    {"vector.maskedload vector.maskedstore", NULL, encode_masked, "alignment"},
    {"vector.gather vector.scatter vector.expandload vector.compressstore", NULL,
     encode_lane_by_lane, NULL},
    {"vector.transfer_read vector.transfer_write", NULL, encode_transfer,
     "permutation_map in_bounds"},
    {0},
};
