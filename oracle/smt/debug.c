#include "oracle/smt/debug.h"

#include "oracle/smt/allocation.h"
#include "oracle/smt/write_log.h"

static DebugNote note_of(Encoder *encoder, const Instr *instr) {
  return (DebugNote){(uint64_t)instr->immediate, instr, encoder_here(encoder),
                     *encoder_operand(encoder, instr, 0)};
}

void encode_debug_declare(Encoder *encoder, const Instr *instr) {
  if (!instr->flags)
    LIST_PUSH(encoder->debug_slots, note_of(encoder, instr));
}

void encode_debug_value(Encoder *encoder, const Instr *instr) {
  if (!instr->flags && type_is_scalar(instr->operands->type))
    LIST_PUSH(encoder->debug_values, note_of(encoder, instr));
}

static Term is_inexact(const Scalar *value) {
  return bv_or(bv_or(scalar_is_vague(value), value->poison), bv_any(value->open));
}

// Turns each write to a declared slot into a value of its variable.
static void list_contents(Encoder *source, const DebugNote *declared) {
  Term object = declared->value.object;
  Term size = allocation_size(source, object);
  if (!bv_is_constant(size) || !size->value || size->value > sizeof(Bits))
    return;
  for (size_t i = 0; i < source->stores.count; i++) {
    const Store *store = &source->stores.items[i];
    Term guard = bv_and(store->guard, bv_eq(store->object, object));
    if (bv_never(guard))
      continue;
    Word word = write_log_read(source, store->memory, (Spot){object, declared->value.bits, 1},
                               (unsigned)size->value);
    LIST_PUSH(source->debug_values,
              (DebugNote){declared->variable, declared->site, guard, word_to_scalar(&word)});
  }
}

void debug_compare(Encoder *source, Encoder *target) {
  for (size_t i = 0; target->debug_values.count && i < source->debug_slots.count; i++)
    list_contents(source, &source->debug_slots.items[i]);
  for (size_t i = 0; i < target->debug_values.count; i++) {
    const DebugNote *shown = &target->debug_values.items[i];
    Term bits = shown->value.bits, is_allowed = is_inexact(&shown->value);
    bool is_known = false;
    for (size_t j = 0; j < source->debug_values.count; j++) {
      const DebugNote *had = &source->debug_values.items[j];
      if (had->variable != shown->variable ||
          (had->value.bits->width + 7) / 8 != (bits->width + 7) / 8)
        continue;
      is_known = true;
      Term is_equal = bv_eq(bv_resize(had->value.bits, bits->width, false), bits);
      is_allowed = bv_or(is_allowed, bv_and(had->guard, bv_or(is_equal, is_inexact(&had->value))));
    }
    target->state.guard = shown->guard;
    target->current = shown->site;
    if (is_known)
      encoder_lose(target, bv_not(is_allowed), "with a value that its variable may never have had");
  }
}
