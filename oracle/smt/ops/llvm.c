// The LLVM dialect's memory, and those of its ops on values that no other dialect has.
#include "oracle/dialects/llvm/memory.h"
#include "oracle/interp/contract.h"
#include "oracle/smt/access.h"
#include "oracle/smt/debug.h"
#include "oracle/smt/effect.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/ops/arithmetic.h"
#include "oracle/smt/write_log.h"
#include "support/shim_llvm.h"

// A count or a length, which saturates.
static Term unsigned_operand(Encoder *encoder, const Instr *instr, unsigned index) {
  Term bits = encoder_defined(encoder, encoder_operand(encoder, instr, index));
  Term word = bv_resize(bits, 64, false);
  return bits->width <= 64 ? word
                           : bv_ite(bv_any(bv_extract(bits, 64, bits->width - 64)),
                                    bv_like(word, ~(Bits)0), word);
}

static void refill(Encoder *encoder, Term object, Life life) {
  Word byte = word_tainted(encoder->terms, 8, life == LIFE_LIVE ? PLANE_UNDEF : PLANE_POISON);
  encoder->state.memory = write_log_fill(encoder, encoder->state.memory,
                                         (Spot){object, encoder_word(encoder, 0), 1}, NULL, &byte);
  allocation_set_life(encoder, object, life);
}

static void encode_alloca(Encoder *encoder, const Instr *instr) {
  if (instr->results->type->width != 64)
    encoder_refuse(encoder, "for a pointer that does not have 64 bits");
  Scalar pointer =
      allocation_make(encoder, OBJECT_STACK, instr->allocated, unsigned_operand(encoder, instr, 0),
                      (uint64_t)instr->immediate, PLANE_UNDEF);
  if (instr->flags & STARTS_DORMANT)
    refill(encoder, pointer.object, LIFE_DORMANT);
  encoder_set_scalar(encoder, instr->results, pointer);
}

static void encode_lifetime(Encoder *encoder, const Instr *instr) {
  Scalar pointer = *encoder_operand(encoder, instr, 0);
  Term acts = bv_not(pointer.poison), object = pointer.object;
  State outer = flow_enter(encoder, acts);
  Term is_slot =
      bv_but(bv_equals(allocation_kind(encoder, object), OBJECT_STACK),
             bv_equals(allocation_life(encoder, encoder->state.lives, object), LIFE_DEAD));
  encoder_lose(encoder, bv_or(bv_or(pointer.doubt, bv_any(pointer.bits)), bv_not(is_slot)),
               "on less than a whole stack slot");
  refill(encoder, object,
         string_equal(instr->name, "llvm.intr.lifetime.start") ? LIFE_LIVE : LIFE_DORMANT);
  flow_leave(encoder, outer, acts);
}

// The pointer is the last operand, and only the start has a result.
static void encode_invariant(Encoder *encoder, const Instr *instr) {
  Scalars pointer = encoder_operand(encoder, instr, instr->operand_count - 1);
  encoder_require(encoder, pointer);
  Spot spot = allocation_resolve(encoder, pointer);
  encoder_undefined(encoder, bv_equals(spot.object, 0));
  access_protect(encoder, spot,
                 !instr->result_count   ? encoder_word(encoder, 0)
                 : instr->immediate < 0 ? allocation_size(encoder, spot.object)
                                        : encoder_word(encoder, instr->immediate));
  if (instr->result_count)
    encoder_set_scalar(encoder, instr->results,
                       scalar_from_cell(encoder->terms, &(Cell){.taint = TAINT_DOUBTFUL},
                                        instr->results->type->width));
}

// The mark is a number that only a restore can use.
static void encode_stack_save(Encoder *encoder, const Instr *instr) {
  StackMark mark = allocation_mark(encoder);
  Scalar saved = scalar_of(bv_constant(encoder->terms, instr->results->type->width,
                                       (Bits)mark.native << 16 | mark.slots));
  saved.doubt = encoder_truth(encoder, true);
  saved.undef = bv_like(saved.bits, (Bits)1 << 63);
  encoder_set_scalar(encoder, instr->results, saved);
}

static void encode_stack_restore(Encoder *encoder, const Instr *instr) {
  Scalars saved = encoder_operand(encoder, instr, 0);
  if (!bv_is_constant(saved->bits) || !bv_is(saved->undef, (Bits)1 << 63) ||
      bv_never(saved->undef) || !bv_never(saved->poison))
    encoder_refuse(encoder, "to a mark that depends on the input");
  allocation_restore(encoder, (StackMark){(size_t)saved->bits->value & 0xffff,
                                          (size_t)(saved->bits->value >> 16)});
}

static const Scalar *lane_of(Encoder *encoder, const Register *value, uint32_t lane) {
  return encoder_get(encoder, value) + (value->type->cells > 1 ? lane : 0);
}

// Without `inbounds`, whether an address wraps is known only inside its allocation.
static Scalar gep_lane(Encoder *encoder, const Instr *instr, uint32_t lane) {
  const GepStep *steps = instr->data;
  const Register *dynamic = instr->operands + 1;
  Scalar pointer = *lane_of(encoder, instr->operands, lane),
         indices = scalar_of(encoder_word(encoder, 0));
  Term broken = indices.poison, leaves = broken, moved = indices.bits,
       *offsets = ARENA_NEW(&encoder->world->arena, Term, instr->immediate + 1);
  for (int64_t i = 0; i < instr->immediate; i++) {
    Term index = encoder_word(encoder, steps[i].index),
         stride = encoder_word(encoder, steps[i].stride);
    if (steps[i].is_dynamic) {
      const Scalar *whole = lane_of(encoder, dynamic++, lane);
      indices = scalar_mix(indices.bits, (Scalar[]){indices, *whole}, 2);
      index = bv_resize(whole->bits, 64, true);
      broken = bv_or(broken, bv_ne(bv_resize(index, whole->bits->width, true), whole->bits));
    }
    offsets[i] = bv_mul(index, stride);
    moved = bv_or(moved, offsets[i]);
    if (instr->flags && steps[i].stride > 1)
      broken = bv_or(broken, bv_overflows(BV_MUL, true, index, stride));
    if (instr->flags & SHIM_GEP_NUW)
      broken = bv_or(broken, bv_negative(offsets[i]));
  }
  pointer.poison = bv_or(pointer.poison, indices.poison);
  pointer.doubt = bv_or(pointer.doubt, indices.doubt);
  if (bv_never(moved))
    return instr->flags ? scalar_break(pointer, broken) : pointer;
  if (pointer.bits->width != 64)
    encoder_refuse(encoder, "on a pointer that does not have 64 bits");
  Spot spot = allocation_resolve(encoder, &pointer);
  Term size = allocation_size(encoder, spot.object);
  for (int64_t i = 0; i < instr->immediate; i++) {
    Term next = bv_add(spot.offset, offsets[i]);
    if (instr->flags)
      leaves = bv_or(
          leaves, bv_and(bv_any(offsets[i]), bv_or(bv_ult(size, spot.offset), bv_ult(size, next))));
    spot.offset = next;
  }
  pointer.doubt = bv_or(pointer.doubt, bv_any(pointer.undef));
  pointer = (Scalar){spot.offset,    indices.undef, indices.open,
                     pointer.poison, pointer.doubt, spot.object};
  if (instr->flags & SHIM_GEP_INBOUNDS)
    return scalar_break(pointer, bv_or(broken, leaves));
  if (instr->flags)
    pointer.doubt = bv_or(pointer.doubt, bv_or(broken, leaves));
  return pointer;
}

static void encode_gep(Encoder *encoder, const Instr *instr) {
  Scalar *out = encoder_result(encoder, instr, 0);
  for (uint32_t lane = 0; lane < instr->results->type->cells; lane++)
    out[lane] = gep_lane(encoder, instr, lane);
}

// Its ordering and its `syncscope`; 0 when it is not atomic.
static uint64_t atomicity(const Instr *instr) {
  return instr->flags & IS_ATOMIC
             ? hash_combine(instr->flags & ~IS_VOLATILE, pointer_key(instr->data)) | 1
             : 0;
}

static Spot begin_access(Encoder *encoder, const Instr *instr, unsigned pointer, const Type *type,
                         Access access) {
  Spot spot = access_check(encoder, encoder_operand(encoder, instr, pointer),
                           encoder_word(encoder, (int64_t)type->size), (uint64_t)instr->immediate,
                           atomicity(instr) ? access | ACCESS_ATOMIC : access);
  if (atomicity(instr))
    access_synchronize(encoder, spot, atomicity(instr));
  return spot;
}

static void end_access(Encoder *encoder, const Instr *instr, Spot spot, const Type *type,
                       Scalar *loaded, Scalars stored) {
  if (instr->flags & IS_VOLATILE)
    effect_volatile(encoder, type, loaded, stored, &spot, atomicity(instr));
  if (atomicity(instr))
    access_synchronize(encoder, spot, atomicity(instr));
}

// LangRef leaves a load of an odd width open, unless a store of that type wrote the bytes.
static void open_if_stored_as_other_type(Encoder *encoder, Spot spot, const Type *type,
                                         Scalar *cells) {
  unsigned used = bytes_bit_count(type) % 8;
  if (!used)
    return;
  Word last = write_log_read(encoder, encoder->state.memory, spot_plus(spot, type->size - 1), 1);
  last = word_extract(&last, used, 8 - used);
  Term is_set = bv_any(last.planes[PLANE_BITS]), is_spare = bv_like(is_set, 0);
  for (Plane plane = PLANE_UNDEF; plane <= PLANE_DOUBT; plane++)
    is_spare = bv_or(is_spare, bv_equals(last.planes[plane], ~(Bits)0));
  for (uint32_t i = 0; i < type->cells; i++)
    is_set = bv_or(is_set, bv_any(cells[i].bits));
  Term is_open = bv_but(is_set, is_spare);
  for (uint32_t i = 0; i < type->cells && !bv_never(is_open); i++) {
    Scalar any = scalar_of(encoder_choose(encoder, cells[i].bits, type->width));
    any = (Scalar){any.bits,        any.undef,      bv_like(any.bits, ~(Bits)0),
                   cells[i].poison, cells[i].doubt, any.object};
    cells[i] = scalar_ite(is_open, &any, &cells[i]);
  }
}

static void encode_load(Encoder *encoder, const Instr *instr) {
  const Type *type = instr->results->type;
  Scalar *cells = encoder_result(encoder, instr, 0);
  Spot spot = begin_access(encoder, instr, 0, type, ACCESS_READ);
  access_read(encoder, spot, type, cells);
  open_if_stored_as_other_type(encoder, spot, type, cells);
  end_access(encoder, instr, spot, type, cells, NULL);
}

static void encode_store(Encoder *encoder, const Instr *instr) {
  const Type *type = instr->operands->type;
  Spot spot = begin_access(encoder, instr, 1, type, ACCESS_WRITE);
  access_write(encoder, spot, type, encoder_operand(encoder, instr, 0));
  end_access(encoder, instr, spot, type, NULL, encoder_operand(encoder, instr, 0));
}

static void encode_atomic_rmw(Encoder *encoder, const Instr *instr) {
  const Type *type = instr->results->type;
  Scalars value = encoder_operand(encoder, instr, 1);
  Scalar *old = encoder_result(encoder, instr, 0), ones = scalar_of(bv_like(value->bits, ~(Bits)0));
  Spot spot = begin_access(encoder, instr, 0, type, ACCESS_READ | ACCESS_WRITE);
  access_read(encoder, spot, type, old);
  Scalar updated =
      arithmetic_combine(encoder, llvm_atomic_updates[instr->variant], 0, type, old, value);
  if (instr->variant == ATOMIC_NAND)
    updated = scalar_binary(INT_XOR, 0, &updated, &ones);
  access_write(encoder, spot, type, &updated);
  end_access(encoder, instr, spot, type, old, &updated);
}

// A weak exchange may fail for no reason.
static void encode_compare_exchange(Encoder *encoder, const Instr *instr) {
  const Type *type = instr->operands[1].type;
  Scalar *pair = encoder_result(encoder, instr, 0);
  Spot spot = begin_access(encoder, instr, 0, type, ACCESS_READ | ACCESS_WRITE);
  access_read(encoder, spot, type, pair);
  pair[1] = arithmetic_compare(encoder, CMP_EQ, pair, encoder_operand(encoder, instr, 1));
  Term succeeds = encoder_defined(encoder, &pair[1]);
  if (encoder_attribute_integer(instr->attributes, "weak", false)) {
    Term fails = encoder_choose(encoder, succeeds, 1);
    encoder_wild(encoder, fails);
    pair[1].bits = succeeds = bv_but(succeeds, fails);
  }
  State outer = flow_enter(encoder, succeeds);
  access_write(encoder, spot, type, encoder_operand(encoder, instr, 2));
  flow_leave(encoder, outer, succeeds);
  end_access(encoder, instr, spot, type, pair, encoder_operand(encoder, instr, 2));
}

static void encode_fence(Encoder *encoder, const Instr *instr) {
  effect_add(encoder, (Effect){.kind = "a fence", .detail = atomicity(instr), .sees_memory = true});
  encoder->state.memory = write_log_yield(encoder, encoder->state.memory, false);
}

// The inline forms hold their length in an attribute. Alignments are among the op's promises.
static Term transfer_length(Encoder *encoder, const Instr *instr) {
  Scalar length = scalar_of(instr->operand_count > 2 ? unsigned_operand(encoder, instr, 2)
                                                     : encoder_word(encoder, instr->immediate));
  if (encoder_attribute_integer(instr->attributes, "isVolatile", false))
    effect_add_scalars(encoder, (Effect){.kind = "a volatile transfer", .detail = instr->traits},
                       &length, 1);
  if (instr->result_count)
    encode_identity(encoder, instr);
  return length.bits;
}

static void encode_copy(Encoder *encoder, const Instr *instr) {
  access_copy(encoder, encoder_operand(encoder, instr, 0), 0, encoder_operand(encoder, instr, 1), 0,
              transfer_length(encoder, instr), strstr(instr->row->name, "memmove") != NULL);
}

static void encode_fill(Encoder *encoder, const Instr *instr) {
  Scalar byte = scalar_resize(encoder_operand(encoder, instr, 1), 8, false, 0);
  access_fill(encoder, encoder_operand(encoder, instr, 0), 0, &byte,
              transfer_length(encoder, instr));
}

static void encode_malloc(Encoder *encoder, const Instr *instr) {
  enum { MALLOC_ALIGN = 16 };
  if (instr->results->type->width != 64)
    encoder_refuse(encoder, "for a pointer that does not have 64 bits");
  bool clears = instr->operand_count > 1;
  Term size = unsigned_operand(encoder, instr, 0);
  if (clears) {
    Term count = unsigned_operand(encoder, instr, 1);
    encoder_open(encoder, bv_overflows(BV_MUL, false, size, count),
                 "with a size that no machine has");
    size = bv_mul(size, count);
  }
  encoder_set_scalar(encoder, instr->results,
                     allocation_make(encoder, OBJECT_HEAP, NULL, size, MALLOC_ALIGN,
                                     clears ? PLANE_BITS : PLANE_UNDEF));
}

static void encode_free(Encoder *encoder, const Instr *instr) {
  Scalars pointer = encoder_operand(encoder, instr, 0);
  encoder_require(encoder, pointer);
  Term acts = bv_or(bv_any(pointer->object), bv_any(pointer->bits));
  State outer = flow_enter(encoder, acts);
  access_release(encoder, pointer);
  flow_leave(encoder, outer, acts);
}

// Every address space reaches the same memory here.
static void encode_address_space_cast(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(scalar_resize(&in[i], instr->results->type->width, false, 0));
}

static Scalar freeze(Encoder *encoder, const Scalar *value) {
  Term loose = bv_or(bv_resize(value->poison, value->bits->width, true), value->undef);
  if (bv_never(loose))
    return *value;

  Term choice = encoder_choose(encoder, value->bits, loose->width);
  Scalar frozen = scalar_of(bv_or(bv_but(value->bits, loose), bv_and(choice, loose)));
  frozen.object = bv_ite(value->poison, frozen.object, value->object);
  frozen.doubt = bv_but(value->doubt, value->poison);
  return frozen;
}

static void encode_freeze(Encoder *encoder, const Instr *instr) {
  ENCODE_LANES(freeze(encoder, &in[i]));
}

#define ACCESS "alignment volatile_ ordering syncscope "
#define TRANSFER "isVolatile len arg_attrs"

const Encoding llvm_encodings[] = {
    {"llvm.alloca", NULL, encode_alloca, "alignment elem_type"},
    {"llvm.getelementptr", NULL, encode_gep, "rawConstantIndices elem_type noWrapFlags"},
    {"llvm.load", NULL, encode_load, ACCESS "dereferenceable"},
    {"llvm.store", NULL, encode_store, ACCESS},
    {"llvm.atomicrmw", NULL, encode_atomic_rmw, ACCESS "bin_op"},
    {"llvm.cmpxchg", NULL, encode_compare_exchange,
     ACCESS "success_ordering failure_ordering weak"},
    {"llvm.fence", NULL, encode_fence, ACCESS},
    {"llvm.intr.memcpy llvm.intr.memcpy.inline llvm.intr.memmove @memcpy(ppi)p @memmove(ppi)p",
     NULL, encode_copy, TRANSFER},
    {"llvm.intr.memset llvm.intr.memset.inline @memset(pii)p", NULL, encode_fill, TRANSFER},
    {"@malloc(i)p @calloc(ii)p", NULL, encode_malloc, NULL},
    {"@free(p) fir.freemem", NULL, encode_free, NULL},
    {"llvm.intr.lifetime.start llvm.intr.lifetime.end", NULL, encode_lifetime, NULL},
    {"llvm.intr.invariant.start llvm.intr.invariant.end", NULL, encode_invariant, "size"},
    {NULL, run_stack_save, encode_stack_save, NULL},
    {NULL, run_stack_restore, encode_stack_restore, NULL},
    {"llvm.addrspacecast", NULL, encode_address_space_cast, NULL},
    {"llvm.freeze", NULL, encode_freeze, NULL},
    {"llvm.extractvalue llvm.insertvalue", NULL, encode_move, "position"},
    {"llvm.intr.dbg.declare +refined", NULL, encode_debug_declare, "varInfo locationExpr"},
    {"llvm.intr.dbg.value +refined", NULL, encode_debug_value, "varInfo locationExpr"},
    {"llvm.intr.dbg.label llvm.intr.var.annotation", NULL, encode_nothing, "label"},
    {0},
};
