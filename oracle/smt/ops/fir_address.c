// FIR's shapes, addresses and descriptors, but not those whose type or rank only the run knows.
#include "oracle/dialects/fir/address.h"
#include "oracle/smt/access.h"
#include "oracle/smt/ops/arithmetic.h"

// The counterpart of a Box.
typedef struct {
  Scalar base;
  Term element_size, poison, is_absent;
  unsigned rank;
  Term lower[FIR_MAX_RANK], extent[FIR_MAX_RANK], stride[FIR_MAX_RANK];
} Descriptor;

static void encode_shape(Encoder *encoder, const Instr *instr) {
  Scalar *out = encoder_result(encoder, instr, 0);
  for (uint32_t i = 0; i < instr->operand_count; i++)
    out[i] = scalar_resize(encoder_operand(encoder, instr, i), 64, true, 0);
}

static void encode_slice(Encoder *encoder, const Instr *instr) {
  if (instr->operand_count != instr->results->type->cells - SLICE_TRIPLES)
    encoder_refuse(encoder, "with a path or a substring");
  Scalar *out = encoder_result(encoder, instr, 0);
  for (uint32_t i = 0; i < instr->results->type->cells; i++)
    out[i] = i < SLICE_TRIPLES
                 ? scalar_of(encoder_word(encoder, i == SLICE_DROPPED ? instr->flags : 0))
                 : scalar_resize(encoder_operand(encoder, instr, i - SLICE_TRIPLES), 64, true, 0);
}

static unsigned rank_of(Encoder *encoder, const Type *box) {
  FirEntity entity = fir_entity(NULL, box->source);
  if (fir_kind(box) != FIR_BOX || entity.has_open_rank)
    encoder_refuse(encoder, "on a descriptor of any type or rank");
  return entity.rank;
}

static Descriptor decode(Encoder *encoder, const Register *value) {
  Scalars cells = encoder_get(encoder, value);
  Term no = encoder_truth(encoder, false);
  Descriptor box = {
      .base = *cells, .element_size = encoder_word(encoder, 0), .poison = no, .is_absent = no};
  if (!fir_is_box(value->type))
    return box;
  box.rank = rank_of(encoder, value->type);
  box.element_size = encoder_number(encoder, &cells[BOX_ELEMENT_SIZE], &box.poison);
  box.is_absent =
      bv_but(bv_equals(encoder_number(encoder, &cells[BOX_VERSION], &box.poison), 0), box.poison);
  cells += BOX_DIMENSIONS;
  for (unsigned i = 0; i < box.rank; i++) {
    box.lower[i] = encoder_number(encoder, cells++, &box.poison);
    box.extent[i] = encoder_number(encoder, cells++, &box.poison);
    box.stride[i] = encoder_number(encoder, cells++, &box.poison);
  }
  return box;
}

static Term number(Encoder *encoder, const Register *value, Descriptor *box) {
  return encoder_number(encoder, encoder_get(encoder, value), &box->poison);
}

static Scalar move_base(Encoder *encoder, const Descriptor *box, Term bytes) {
  Scalar pointer = box->base;
  if (!bv_never(bytes)) {
    Spot spot = allocation_resolve(encoder, &pointer);
    pointer = scalar_of(bv_add(spot.offset, bytes));
    pointer.object = spot.object;
    pointer.doubt = bv_or(box->base.doubt, bv_any(box->base.undef));
  }
  pointer.poison = bv_or(box->base.poison, box->poison);
  return pointer;
}

static void set_contiguous(Descriptor *box, Term stride) {
  for (unsigned i = 0; i < box->rank; i++) {
    box->stride[i] = stride;
    stride = bv_mul(stride, box->extent[i]);
  }
}

// As the interpreter's whole_entity: operand 0, before any slice.
static Descriptor whole_entity(Encoder *encoder, const Instr *instr) {
  const Addressing *it = instr->data;
  Descriptor box = decode(encoder, instr->operands);
  if (it->is_polymorphic || it->source_box || it->from.has_open_rank ||
      it->from.unit->kind == TYPE_UNSUPPORTED ||
      (it->from_box && it->shape && it->rank != box.rank &&
       (it->slice || instr->variant == ARRAY_COOR || it->shape_kind == FIR_SHIFT)))
    encoder_refuse(encoder, "on an entity of any type or rank");
  box.rank = it->rank;
  Scalars next = it->shape ? encoder_get(encoder, it->shape) : NULL;
  for (unsigned i = 0; i < box.rank; i++) {
    box.lower[i] = next && it->shape_kind != FIR_SHAPE
                       ? encoder_number(encoder, next++, &box.poison)
                       : encoder_word(encoder, 1);
    if (next && it->shape_kind != FIR_SHIFT)
      box.extent[i] = encoder_number(encoder, next++, &box.poison);
    else if (!it->from_box)
      box.extent[i] = encoder_word(encoder, i >= it->from.rank               ? 0
                                            : it->from.extents[i] == DYNAMIC ? -1
                                                                             : it->from.extents[i]);
  }
  if (it->from_box)
    return box;
  Term units = it->from.has_open_length && it->length
                   ? number(encoder, it->length, &box)
                   : encoder_word(encoder, !it->from.has_open_length);
  box.element_size = bv_times(units, (int64_t)it->from.unit->stride);
  set_contiguous(&box, box.element_size);
  return box;
}

static bool is_dropped(Encoder *encoder, Scalars slice, unsigned dimension) {
  if (!bv_is_constant(slice[SLICE_DROPPED].bits))
    encoder_refuse(encoder, "with a slice that depends on the path");
  return slice[SLICE_DROPPED].bits->value >> dimension & 1;
}

static void encode_array_coor(Encoder *encoder, const Instr *instr) {
  const Addressing *it = instr->data;
  Descriptor box = whole_entity(encoder, instr);
  Scalars slice = it->slice ? encoder_get(encoder, it->slice) : NULL;
  Term offset = encoder_word(encoder, 0);
  for (unsigned i = 0; i < it->rank; i++) {
    Term steps = bv_sub(number(encoder, &it->indices[i], &box), box.lower[i]);
    if (slice && !is_dropped(encoder, slice, i)) {
      Scalars triple = slice + SLICE_TRIPLES + 3 * i;
      steps = bv_mul(steps, encoder_number(encoder, &triple[2], &box.poison));
      steps = bv_add(steps, bv_sub(encoder_number(encoder, &triple[0], &box.poison), box.lower[i]));
    }
    offset = bv_add(offset, bv_mul(steps, box.stride[i]));
  }
  encoder_set_scalar(encoder, instr->results, move_base(encoder, &box, offset));
  encoder_break_pure_rule(encoder, instr, box.is_absent);
}

static void apply_slice(Encoder *encoder, Scalars slice, Descriptor *box) {
  Term offset = encoder_word(encoder, 0);
  unsigned kept = 0;
  for (unsigned i = 0; i < box->rank; i++) {
    Scalars triple = slice + SLICE_TRIPLES + 3 * i;
    Term first = encoder_number(encoder, &triple[0], &box->poison);
    offset = bv_add(offset, bv_mul(bv_sub(first, box->lower[i]), box->stride[i]));
    if (is_dropped(encoder, slice, i))
      continue;
    Term last = encoder_number(encoder, &triple[1], &box->poison),
         step = encoder_number(encoder, &triple[2], &box->poison);
    Term span = bv_sub(last, first), extent = bv_binary(BV_SDIV, bv_add(span, step), step);
    encoder_open(encoder,
                 bv_but(bv_or(bv_overflows(BV_SUB, true, last, first),
                              bv_overflows(BV_ADD, true, span, step)),
                        box->poison),
                 "with a slice whose extent overflows");
    box->poison = bv_or(box->poison, bv_equals(step, 0));
    box->lower[kept] = bv_like(first, 1);
    box->extent[kept] = bv_ite(bv_positive(extent), extent, bv_like(extent, 0));
    box->stride[kept++] = bv_mul(box->stride[i], step);
  }
  box->rank = kept;
  box->base = move_base(encoder, box, offset);
}

// The interpreter lays out what the result's type states, and the numbers then take their places.
static void encode_make_box(Encoder *encoder, const Instr *instr) {
  const Addressing *it = instr->data;
  const Type *type = instr->results->type;
  Descriptor box = whole_entity(encoder, instr);
  if (it->slice)
    apply_slice(encoder, encoder_get(encoder, it->slice), &box);
  else if (it->from_box && it->shape && it->shape_kind != FIR_SHIFT)
    set_contiguous(&box, it->from.rank ? box.stride[0] : box.element_size);
  if (it->type_info || box.rank != rank_of(encoder, type))
    encoder_refuse(encoder, "with type information, or to another rank");
  Box stated = it->template;
  stated.rank = box.rank;
  Cell *cells = ARENA_NEW(&encoder->world->arena, Cell, type->cells);
  box_encode(type, &stated, cells);
  Scalar *out = encoder_result(encoder, instr, 0), *next = out + BOX_DIMENSIONS;
  for (uint32_t i = 0; i < type->cells; i++)
    out[i] = scalar_from_cell(encoder->terms, &cells[i], type_of_cell(type, i)->width);
  out[BOX_BASE] = box.base;
  out[BOX_ELEMENT_SIZE].bits =
      it->to.has_open_length ? box.element_size : out[BOX_ELEMENT_SIZE].bits;
  out[BOX_ELEMENT_SIZE].poison = box.poison;
  for (unsigned i = 0; i < box.rank; i++) {
    Term numbers[] = {bv_ite(bv_any(box.extent[i]), box.lower[i], bv_like(box.lower[i], 1)),
                      box.extent[i], box.stride[i]};
    for (size_t j = 0; j < COUNT_OF(numbers); j++, next++) {
      next->bits = numbers[j];
      next->poison = box.poison;
    }
  }
  encoder_break_pure_rule(encoder, instr, box.is_absent);
}

// As fir_part, where only the fields must be known.
static Term offset_in(Encoder *encoder, const Type *type, const Term *coordinates, uint32_t count) {
  Term offset = encoder_word(encoder, 0);
  if (count == 1 && type_is_scalar(type))
    return bv_times(*coordinates, (int64_t)type->stride);
  for (uint32_t at = 0; at < count;) {
    uint32_t rank = type->kind == TYPE_ARRAY && type->rank ? type->rank : 1;
    if (type->kind == TYPE_STRUCT && bv_is_constant(coordinates[at]) &&
        coordinates[at]->value < type->count) {
      const Field *field = &type->fields[coordinates[at]->value];
      offset = bv_plus(offset, (int64_t)field->offset);
      type = field->type;
    } else if (type->kind == TYPE_ARRAY && rank <= count - at) {
      for (uint32_t i = rank; i-- > 0; type = type->element)
        offset = bv_add(offset, bv_times(coordinates[at + i], (int64_t)type->element->stride));
    } else {
      encoder_refuse(encoder, "with these coordinates");
    }
    at += rank;
  }
  return offset;
}

static void encode_coordinate_of(Encoder *encoder, const Instr *instr) {
  const Coordinates *it = instr->data;
  const FirEntity *entity = &it->entity;
  Descriptor box = decode(encoder, instr->operands);
  Term coordinates[MAX_COORDINATES], offset = encoder_word(encoder, 0);
  for (size_t i = 0; i < MAX_COORDINATES; i++)
    coordinates[i] = offset;
  const Register *next = instr->operands + 1;
  for (uint32_t i = 0; i < it->count; i++)
    coordinates[i] = it->stated.count && it->stated.items[i] != INT32_MIN
                         ? encoder_word(encoder, it->stated.items[i])
                         : number(encoder, next++, &box);
  uint64_t stride = entity->unit->stride;
  for (unsigned i = 0; i < entity->rank; stride *= (uint64_t)entity->extents[i++])
    offset = bv_add(offset,
                    bv_mul(coordinates[i],
                           it->from_box ? box.stride[i] : encoder_word(encoder, (int64_t)stride)));
  offset = bv_add(offset, offset_in(encoder, entity->unit, coordinates + entity->rank,
                                    it->count - entity->rank));
  encoder_set_scalar(encoder, instr->results, move_base(encoder, &box, offset));
  encoder_break_pure_rule(encoder, instr, box.is_absent);
}

static void set_number(Encoder *encoder, const Instr *instr, unsigned index, const Scalar *cell) {
  encoder_set_scalar(
      encoder, &instr->results[index],
      scalar_resize(cell, instr->results[index].type->width, cell->bits->width == 64, 0));
}

static Term is_absent(Encoder *encoder, const Instr *instr) {
  Term poison = encoder_truth(encoder, false);
  Term version = encoder_number(encoder, encoder_operand(encoder, instr, 0) + BOX_VERSION, &poison);
  return bv_but(bv_equals(version, 0), poison);
}

// The variant is the number of the cell.
static void encode_box_field(Encoder *encoder, const Instr *instr) {
  set_number(encoder, instr, 0, encoder_operand(encoder, instr, 0) + instr->variant);
  encoder_break_pure_rule(encoder, instr, is_absent(encoder, instr));
}

static void encode_box_dims(Encoder *encoder, const Instr *instr) {
  unsigned rank = rank_of(encoder, instr->operands->type);
  Scalars cells = encoder_operand(encoder, instr, 0) + BOX_DIMENSIONS;
  Term poison = encoder_truth(encoder, false),
       dimension = encoder_number(encoder, encoder_operand(encoder, instr, 1), &poison);
  for (unsigned part = 0; part < BOX_DIMENSION_CELLS; part++) {
    Scalar chosen = scalar_poison(encoder->terms, 64);
    for (unsigned i = 0; i < rank; i++)
      chosen = scalar_ite(bv_but(bv_equals(dimension, i), poison),
                          &cells[BOX_DIMENSION_CELLS * i + part], &chosen);
    set_number(encoder, instr, part, &chosen);
  }
  encoder_break_pure_rule(encoder, instr,
                          bv_or(is_absent(encoder, instr),
                                bv_but(bv_ule(bv_like(dimension, rank), dimension), poison)));
}

static void encode_is_present(Encoder *encoder, const Instr *instr) {
  Scalars cell = encoder_operand(encoder, instr, 0) + instr->immediate;
  Scalar zero = scalar_of(bv_like(cell->bits, 0));
  encoder_set_scalar(encoder, instr->results, arithmetic_compare(encoder, CMP_NE, cell, &zero));
}

static void encode_emboxchar(Encoder *encoder, const Instr *instr) {
  Scalar *out = encoder_result(encoder, instr, 0);
  out[BOXCHAR_BASE] = *encoder_operand(encoder, instr, 0);
  out[BOXCHAR_LENGTH] = scalar_resize(encoder_operand(encoder, instr, 1), 64, true, 0);
}

// The length is the last result.
static void encode_unboxchar(Encoder *encoder, const Instr *instr) {
  Scalars cells = encoder_operand(encoder, instr, 0);
  encoder_set(encoder, instr->results, cells);
  set_number(encoder, instr, instr->result_count - 1, &cells[BOXCHAR_LENGTH]);
}

const Encoding fir_address_encodings[] = {
    {"fir.shape fir.shape_shift fir.shift", NULL, encode_shape, NULL},
    {"fir.slice", NULL, encode_slice, NULL},
    {"fir.array_coor", NULL, encode_array_coor, NULL},
    {"fir.coordinate_of", NULL, encode_coordinate_of, "baseType field_indices"},
    {"fir.embox fir.rebox", NULL, encode_make_box, NULL},
    {"fir.box_addr fir.box_elesize fir.box_typecode fir.box_rank", NULL, encode_box_field, NULL},
    {"fir.box_dims", NULL, encode_box_dims, NULL},
    {"fir.is_present", NULL, encode_is_present, NULL},
    {"fir.emboxchar", NULL, encode_emboxchar, NULL},
    {"fir.unboxchar fir.boxchar_len", NULL, encode_unboxchar, NULL},
    {0},
};
