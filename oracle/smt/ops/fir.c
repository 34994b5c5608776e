// FIR's memory, conversions and control flow.
#include "oracle/dialects/fir/control.h"
#include "oracle/dialects/fir/type.h"
#include "oracle/smt/access.h"
#include "oracle/smt/effect.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/ops/arithmetic.h"

#include <mlir-c/BuiltinTypes.h>

static void encode_allocation(Encoder *encoder, const Instr *instr) {
  enum { HEAP_ALIGN = 16 };
  const Type *unit = instr->data;
  Term count = encoder_word(encoder, instr->immediate);
  for (uint32_t i = 0; i < instr->operand_count; i++) {
    Term factor = encoder_integer(encoder, &instr->operands[i]);
    encoder_undefined(encoder, bv_negative(factor));
    if (!bv_is(count, 1))
      encoder_open(encoder, bv_overflows(BV_MUL, false, count, factor),
                   "with a size that no machine has");
    count = bv_mul(count, factor);
  }
  encoder_set_scalar(encoder, instr->results,
                     allocation_make(encoder, instr->variant, unit, count,
                                     instr->variant == OBJECT_HEAP ? HEAP_ALIGN : unit->align,
                                     PLANE_UNDEF));
}

// The variant is the number of the operand that is the address.
static void encode_access(Encoder *encoder, const Instr *instr) {
  const Register *address = &instr->operands[instr->variant];
  const Type *type = instr->result_count ? instr->results->type : instr->operands->type;
  if (fir_is_box(type) && fir_entity(NULL, type->source).has_open_rank)
    encoder_refuse(encoder, "on a descriptor of any rank");
  Scalar *loaded = instr->result_count ? encoder_result(encoder, instr, 0) : NULL;
  Scalars stored = loaded ? NULL : encoder_operand(encoder, instr, 0);
  Spot spot = loaded ? access_load(encoder, encoder_get(encoder, address), type, 0, loaded)
                     : access_store(encoder, encoder_get(encoder, address), type, 0, stored);
  if (shim_fir_type(address->type->source).is_volatile)
    effect_volatile(encoder, type, loaded, stored, &spot, 0);
}

static void encode_copy(Encoder *encoder, const Instr *instr) {
  access_copy(encoder, encoder_operand(encoder, instr, 1), 0, encoder_operand(encoder, instr, 0), 0,
              encoder_word(encoder, instr->immediate), !instr->flags);
}

// Conversions.

static bool is_signed(const Type *type) {
  return type->width > 1 && type->kind != TYPE_POINTER &&
         !(mlirTypeIsAInteger(type->source) && mlirIntegerTypeIsUnsigned(type->source));
}

static Scalar open_where(Encoder *encoder, Term is_open, Term occasion, Scalar value) {
  if (bv_never(is_open))
    return value;
  value.bits = bv_ite(is_open, encoder_choose(encoder, occasion, value.bits->width), value.bits);
  value.open = bv_resize(is_open, value.bits->width, true);
  return value;
}

// What a logical other than 0 or 1 converts to is open, and so is a real that does not fit.
static Scalar convert(Encoder *encoder, const Scalar *value, const Type *from, const Type *to) {
  if (from->kind == TYPE_INTEGER && to->kind == TYPE_INTEGER &&
      (from->is_logical || to->is_logical)) {
    Term is_open = bv_and(encoder_truth(encoder, from->is_logical),
                          bv_ult(bv_like(value->bits, 1), value->bits));
    is_open = to->is_logical ? bv_or(is_open, bv_any(value->open)) : is_open;
    Scalar truth = scalar_mix(bv_any(value->bits), value, 1);
    if (!to->is_logical)
      truth = open_where(encoder, is_open, value->bits, truth);
    Scalar wide = scalar_resize(&truth, to->width, false, 0);
    wide.open = bv_resize(truth.open, to->width, false);
    return to->is_logical ? open_where(encoder, is_open, value->bits, wide) : wide;
  }
  if (from->kind != TYPE_REAL)
    return to->kind == TYPE_REAL ? arithmetic_from_integer(value, is_signed(from), to->format)
                                 : scalar_resize(value, to->width, is_signed(from), 0);
  if (to->kind == TYPE_REAL)
    return from == to ? *value
                      : arithmetic_float_resize(encoder, value, from->format, to->format, 0);
  Term fits;
  Scalar whole = arithmetic_to_integer(value, from->format, to->width, is_signed(to), &fits);
  return open_where(encoder, bv_not(fits), value->bits, whole);
}

static void encode_convert(Encoder *encoder, const Instr *instr) {
  const Type *from = instr->operands->type, *to = instr->results->type;
  if (instr->run == run_identity) {
    encode_identity(encoder, instr);
    return;
  }
  if (!(type_is_scalar(from) && type_is_scalar(to)) && !mlirTypeIsAComplex(from->source))
    encoder_refuse(encoder, "between these types");
  ENCODE_LANES(convert(encoder, &in[i], type_of_cell(from, i), type_of_cell(to, i)));
}

// Loops.

typedef struct {
  Term position, last, step;
} Counter;

static Counter read_counter(Encoder *encoder, const Register *first, size_t distance) {
  Counter counter;
  counter.position = encoder_integer(encoder, first);
  counter.last = encoder_integer(encoder, first + distance);
  counter.step = encoder_integer(encoder, first + 2 * distance);
  encoder_undefined(encoder, bv_equals(counter.step, 0));
  encoder_undefined(
      encoder,
      bv_or(bv_overflows(BV_SUB, true, counter.last, counter.position),
            bv_overflows(BV_ADD, true, bv_sub(counter.last, counter.position), counter.step)));
  return counter;
}

static Term in_range(const Counter *counter) {
  return bv_ite(bv_positive(counter->step), bv_sle(counter->position, counter->last),
                bv_sle(counter->last, counter->position));
}

static Term carried_flag(Encoder *encoder, const Instr *instr, const Scalars *carried) {
  bool has_flag = string_equal(instr->name, "fir.iterate_while");
  return has_flag && *carried ? encoder_defined(encoder, *carried)
                              : encoder_truth(encoder, !has_flag);
}

// One lowering takes the final value from the counter, and another from the body. Where they
// differ, the source may give either.
static Scalars final_value(Encoder *encoder, Term position, Scalars yielded) {
  Scalar *final = encoder_new_cells(encoder, &type_word);
  *final = scalar_of(position);
  if (yielded)
    encoder_wild(encoder, bv_or(bv_ne(yielded->bits, position),
                                bv_or(yielded->poison, scalar_is_vague(yielded))));
  return final;
}

// The body's arguments after the first are carried. A result more than those is the counter's final
// value. Only the target may rely on a body's allocas after the trip.
static void encode_loop(Encoder *encoder, const Instr *instr) {
  const Block *body = instr->regions->blocks;
  uint32_t count = body->argument_count - 1, has_final = instr->result_count > count;
  Counter counter = read_counter(encoder, instr->operands, 1);
  Scalars *values = encoder_get_all(
      encoder, instr->operands + instr->operand_count - count - has_final, instr->result_count);
  Unrolling loop = flow_loop(encoder);
  for (bool is_first = true;; is_first = false) {
    if (has_final)
      *values = final_value(encoder, counter.position, is_first ? NULL : *values);
    if (!flow_trip(encoder, &loop,
                   bv_and(carried_flag(encoder, instr, values + has_final), in_range(&counter)),
                   values))
      break;
    encoder_set_all(encoder, body->arguments + 1, values + has_final, count);
    encoder_set_scalar(encoder, body->arguments, scalar_of(counter.position));
    values = (encoder->is_target ? flow_region : flow_scope)(encoder, instr->regions,
                                                             instr->result_count);
    encoder_undefined(encoder, bv_overflows(BV_ADD, true, counter.position, counter.step));
    counter.position = bv_add(counter.position, counter.step);
  }
  encoder_set_all(encoder, instr->results,
                  flow_end_loop(encoder, &loop, instr->results, instr->result_count),
                  instr->result_count);
}

// Branches.

static Term case_number(Encoder *encoder, const Instr *instr, uint32_t index) {
  return bv_resize(encoder_defined(encoder, encoder_operand(encoder, instr, index)),
                   instr->operands->type->width > 64 ? MAX_WIDTH : 64, true);
}

static Term case_matches(Encoder *encoder, const Instr *instr, const FirCase *it, Term selector) {
  if (it->kind == CASE_DEFAULT || it->kind == CASE_VALUE)
    return it->kind == CASE_VALUE ? bv_equals(selector, (Bits)it->value)
                                  : encoder_truth(encoder, false);
  if (it->kind > CASE_BETWEEN || instr->operands[it->first_bound].type != instr->operands->type)
    encoder_refuse(encoder, "with this kind of case");
  Term bound = case_number(encoder, instr, it->first_bound);
  switch (it->kind) {
  case CASE_POINT: return bv_eq(selector, bound);
  case CASE_FROM: return bv_sle(bound, selector);
  case CASE_UP_TO: return bv_sle(selector, bound);
  default:
    return bv_and(bv_sle(bound, selector),
                  bv_sle(selector, case_number(encoder, instr, it->first_bound + 1)));
  }
}

static void encode_select(Encoder *encoder, const Instr *instr) {
  const FirCase *cases = instr->data;
  if (instr->operands->type->kind != TYPE_INTEGER)
    encoder_refuse(encoder, "on a descriptor");
  Term selector = case_number(encoder, instr, 0);
  for (uint32_t i = 0; i < instr->successor_count; i++)
    flow_branch(encoder, instr, case_matches(encoder, instr, &cases[i], selector), i,
                cases[i].first_argument);
  for (uint32_t i = 0; i < instr->successor_count; i++)
    if (cases[i].kind == CASE_DEFAULT)
      flow_branch(encoder, instr, encoder_truth(encoder, true), i, cases[i].first_argument);
  encoder_undefined(encoder, encoder_truth(encoder, true));
}

const Encoding fir_encodings[] = {
    {"fir.alloca fir.allocmem", NULL, encode_allocation,
     "in_type pinned adapt.valuebyref fir.must_be_heap"},
    {"fir.declare", NULL, encode_identity, "fortran_attrs storage_offset dummy_arg_no"},
    {"fir.load fir.store fir.save_result", NULL, encode_access, NULL},
    {"fir.copy", NULL, encode_copy, "no_overlap"},
    {"fir.convert +refined", NULL, encode_convert, NULL},
    {"fir.field_index fir.assumed_size_extent fir.extract_value fir.insert_value "
     "fir.insert_on_range",
     NULL, encode_move, "field_id on_type coor"},
    {"fir.use_stmt", NULL, encode_nothing, "module_name only_symbols renames"},
    {"fir.do_loop fir.iterate_while", NULL, encode_loop, "finalValue"},
    {"fir.select fir.select_case", NULL, encode_select,
     "case_tags compare_operand_offsets target_operand_offsets"},
    {0},
};
