#include "oracle/smt/layout.h"

#include "oracle/smt/access.h"

Layout layout_decode(Encoder *encoder, const Register *memref) {
  const Type *type = memref->type;
  Scalars cells = encoder_get(encoder, memref);
  Layout view = {.base = cells[VIEW_BASE], .rank = type->rank};
  Term *poison = &view.base.poison;
  if (type->unranked) {
    Term rank = encoder_number(encoder, &cells[VIEW_UNRANKED_RANK], poison);
    if (!bv_is_constant(rank) || rank->value > MAX_RANK)
      encoder_refuse(encoder, "on a memref whose rank depends on the input");
    view.rank = (unsigned)rank->value;
  }
  view.offset = encoder_number(encoder, &cells[VIEW_OFFSET], poison);
  for (unsigned i = 0; i < view.rank; i++) {
    view.sizes[i] = encoder_number(encoder, &cells[VIEW_SIZES + i], poison);
    view.strides[i] = encoder_number(encoder, &cells[VIEW_SIZES + view.rank + i], poison);
    // What the type states holds of every descriptor that is not poison.
    if (!type->unranked && type->shape[i] != DYNAMIC)
      view.sizes[i] = encoder_word(encoder, type->shape[i]);
    if (!type->unranked && !type->mapped && type->strides[i] != DYNAMIC)
      view.strides[i] = encoder_word(encoder, type->strides[i]);
  }
  if (!type->unranked && !type->mapped && type->offset != DYNAMIC)
    view.offset = encoder_word(encoder, type->offset);
  return view;
}

Layout layout_require(Encoder *encoder, const Register *memref) {
  Layout view = layout_decode(encoder, memref);
  encoder_require(encoder, &view.base);
  view.base.poison = encoder_truth(encoder, false);
  return view;
}

void layout_encode(Encoder *encoder, const Type *type, const Layout *view, Scalar *cells) {
  for (uint32_t i = 0; i < type->cells; i++)
    cells[i] = scalar_of(encoder_word(encoder, i == VIEW_UNRANKED_RANK ? view->rank : 0));
  cells[VIEW_BASE] = view->base;
  cells[VIEW_OFFSET].bits = view->offset;
  for (unsigned i = 0; i < view->rank; i++) {
    cells[VIEW_SIZES + i].bits = view->sizes[i];
    cells[VIEW_SIZES + view->rank + i].bits = view->strides[i];
  }
  for (uint32_t i = 0; i < type->cells; i++)
    cells[i].poison = view->base.poison;
}

void layout_set_row_major(Encoder *encoder, Layout *view) {
  Term stride = encoder_word(encoder, 1);
  for (unsigned i = view->rank; i-- > 0;) {
    view->strides[i] = stride;
    stride = bv_mul(stride, view->sizes[i]);
  }
  view->offset = encoder_word(encoder, 0);
}

Term layout_element_count(Encoder *encoder, const Layout *view) {
  Term count = encoder_word(encoder, 1);
  for (unsigned i = view->rank; i-- > 0;)
    count = bv_mul(count, view->sizes[i]);
  return count;
}

Term layout_is_empty(Encoder *encoder, const Layout *view) {
  Term is_empty = encoder_truth(encoder, false);
  for (unsigned i = 0; i < view->rank; i++)
    is_empty = bv_or(is_empty, bv_equals(view->sizes[i], 0));
  return is_empty;
}

Term layout_span(Encoder *encoder, const Type *type, const Layout *view) {
  if (type->mapped)
    return encoder_word(encoder, type->mapped->span);
  if (!type->layout_map)
    return layout_element_count(encoder, view);
  Term span = bv_plus(view->offset, 1), zero = encoder_word(encoder, 0);
  for (unsigned i = 0; i < view->rank; i++)
    span = bv_add(span, bv_ite(bv_negative(view->strides[i]), zero,
                               bv_mul(view->strides[i], bv_plus(view->sizes[i], -1))));
  return bv_ite(layout_is_empty(encoder, view), zero, span);
}

static bool as_numbers(const Layout *view, View *numbers) {
  *numbers = (View){.rank = view->rank};
  for (unsigned i = 0; i < view->rank; i++) {
    if (!bv_is_constant(view->sizes[i]) || !bv_is_constant(view->strides[i]) ||
        view->sizes[i]->lowest < 0)
      return false;
    numbers->sizes[i] = view->sizes[i]->lowest;
    numbers->strides[i] = view->strides[i]->lowest;
  }
  return true;
}

static Term magnitude(Term number) {
  return bv_ite(bv_negative(number), bv_sub(bv_like(number, 0), number), number);
}

// Each dimension steps over all that the smaller ones reach.
Term layout_is_spread(Encoder *encoder, const Layout *view) {
  View numbers;
  if (as_numbers(view, &numbers))
    return encoder_truth(encoder, !view_overlaps_itself(&type_word, &numbers));
  Term nests = encoder_truth(encoder, true), zero = encoder_word(encoder, 0);
  for (unsigned i = 0; i < view->rank; i++) {
    Term stride = magnitude(view->strides[i]), reach = zero;
    for (unsigned j = 0; j < view->rank; j++) {
      Term other = magnitude(view->strides[j]);
      if (j != i)
        reach = bv_add(
            reach, bv_ite(bv_ule(other, stride), bv_mul(other, bv_plus(view->sizes[j], -1)), zero));
    }
    nests = bv_and(nests, bv_or(bv_equals(view->sizes[i], 1), bv_ult(reach, stride)));
  }
  return bv_or(nests, layout_is_empty(encoder, view));
}

Term layout_overlaps(Encoder *encoder, const Layout *view) {
  View numbers;
  Term overlaps = bv_not(layout_is_spread(encoder, view));
  if (as_numbers(view, &numbers))
    return overlaps;
  // If the source makes the same view, then it has answered for it.
  uint64_t key = 0;
  for (unsigned i = 0; i < view->rank; i++)
    key = hash_combine(hash_combine(key, view->sizes[i]->id), view->strides[i]->id);
  key = hash_combine(key, encoder_here(encoder)->id) | 1ULL << 63;
  encoder_wild(encoder, overlaps);
  if (!encoder->is_target)
    map_slot(&encoder->world->excused, key);
  else if (!map_find(&encoder->world->excused, key))
    encoder_lose(encoder, overlaps, "with a layout that may overlap itself");
  return bv_like(overlaps, 0);
}

Term layout_modulo(Term a, Term b) {
  Term rest = bv_binary(BV_SREM, a, b);
  if (a->lowest >= 0 || b->lowest <= 0)
    return bv_ite(bv_negative(rest), bv_add(rest, b), rest);
  // Spelt so that its range shows.
  Term mirrored = bv_sub(bv_plus(b, -1), bv_binary(BV_UREM, bv_not(a), b));
  return bv_is_constant(b) && !(b->value & (b->value - 1))
             ? bv_and(a, bv_plus(b, -1))
             : bv_ite(bv_negative(a), mirrored, bv_binary(BV_UREM, a, b));
}

Term layout_floor_divide(Term a, Term b) {
  if (bv_is_constant(b) && b->lowest > 0 && !(b->value & (b->value - 1)))
    return bv_binary(BV_ASHR, a, bv_like(a, bits_trailing_zeros(b->value)));
  Term quotient = bv_binary(BV_SDIV, a, b);
  return bv_ite(bv_negative(bv_binary(BV_SREM, a, b)), bv_plus(quotient, -1), quotient);
}

static Term checked(BvOp op, Term a, Term b, MapFaults *faults) {
  if (!bv_is(b, op == BV_MUL))
    faults->overflows = bv_or(faults->overflows, bv_overflows(op, true, a, b));
  return bv_binary(op, a, b);
}

Term layout_evaluate(Encoder *encoder, const AffineExpr *expr, const Term *inputs,
                     MapFaults *faults) {
  if (expr->kind == AFFINE_LINEAR) {
    Term constant = encoder_word(encoder, expr->constant);
    if (!expr->coefficient)
      return constant;
    return checked(
        BV_ADD,
        checked(BV_MUL, inputs[expr->input], encoder_word(encoder, expr->coefficient), faults),
        constant, faults);
  }
  Term left = layout_evaluate(encoder, expr->left, inputs, faults);
  Term right = layout_evaluate(encoder, expr->right, inputs, faults);
  if (expr->kind == AFFINE_ADD || expr->kind == AFFINE_MUL)
    return checked(expr->kind == AFFINE_ADD ? BV_ADD : BV_MUL, left, right, faults);
  faults->bad_divisor = bv_or(faults->bad_divisor, bv_not(bv_positive(right)));
  if (expr->kind == AFFINE_MOD)
    return layout_modulo(left, right);
  Term floor = layout_floor_divide(left, right);
  return expr->kind == AFFINE_FLOORDIV
             ? floor
             : bv_add(floor, bv_resize(bv_any(layout_modulo(left, right)), 64, false));
}

Scalar layout_locate(Encoder *encoder, const Type *type, const Layout *view, const Term *indices) {
  const MappedLayout *mapped = type->mapped;
  Term position = mapped ? encoder_word(encoder, 0) : view->offset;
  MapFaults faults = layout_no_faults(encoder); // importing the type tried every index
  for (unsigned i = 0; i < (mapped ? mapped->map->result_count : view->rank); i++)
    position = bv_add(position, mapped ? bv_times(layout_evaluate(encoder, &mapped->map->results[i],
                                                                  indices, &faults),
                                                  mapped->strides[i])
                                       : bv_mul(indices[i], view->strides[i]));
  return access_offset(view->base, bv_times(position, (int64_t)type->element->stride));
}

Scalar layout_element(Encoder *encoder, const Type *type, const Layout *view, const Term *indices) {
  for (unsigned i = 0; i < view->rank; i++)
    encoder_undefined(encoder, bv_ule(view->sizes[i], indices[i]));
  return layout_locate(encoder, type, view, indices);
}

void layout_indices(Encoder *encoder, const Register *operands, unsigned count, Term *indices) {
  for (unsigned i = 0; i < count; i++)
    indices[i] = encoder_integer(encoder, &operands[i]);
}
