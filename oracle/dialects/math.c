#include "oracle/interp/elementwise.h"

#include <math.h>

static Bits integer_power(Machine *machine, Bits base, Bits exponent, unsigned width) {
  if (exponent & bits_sign(width)) {
    if (base == 0)
      machine_stop(machine, STOP_UB, "a division by zero");
    if (base != 1 && base != bits_mask(width))
      return 0;
  }
  Bits power = 1;
  for (; exponent; exponent >>= 1, base *= base)
    power *= (exponent & 1) ? base : 1;
  return power & bits_mask(width);
}

static void run_integer_power(Machine *machine, const Instr *instr) {
  const Cell *base = operand(machine, instr, 0), *exponent = operand(machine, instr, 1);
  const Type *type = instr->results->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    Taint taint = taint_join(base[i].taint, exponent[i].taint);
    bool may_divide = (exponent[i].bits | exponent[i].unknown) & bits_sign(type->width);
    if (taint && may_divide && !(base[i].bits & ~base[i].unknown))
      machine_stop_tainted(machine, taint, "a division by");
    result(machine, instr, 0)[i] = cell_smeared(
        integer_power(machine, base[i].bits, exponent[i].bits, type->width), taint, type->width);
  }
}

enum { IS_NAN, IS_INFINITE, IS_FINITE, IS_NORMAL };

static bool is_in_class(int class, Bits bits, RealFormat format) {
  double value = real_decode(bits, format);
  bool has_exponent = (bits & bits_mask(real_width(format) - 1)) >> real_fraction_width(format);
  switch (class) {
  case IS_NAN: return isnan(value);
  case IS_INFINITE: return isinf(value);
  case IS_FINITE: return isfinite(value);
  default: return isfinite(value) && has_exponent;
  }
}

static void run_classify(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    const Cell *value = &operand(machine, instr, 0)[i];
    // Comparing the value with itself applies the op's fast-math flags.
    Taint taint = floating_compare(machine, 0, instr->flags, type->format, value, value).taint;
    result(machine, instr, 0)[i] =
        cell_smeared(is_in_class(instr->variant, value->bits, type->format), taint, 1);
  }
}

static void run_sincos(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    const Cell *angle = &operand(machine, instr, 0)[i];
    for (unsigned which = 0; which < 2; which++)
      result(machine, instr, which)[i] = floating_apply(
          machine, which ? FLOAT_LIBM_cos : FLOAT_LIBM_sin, instr->flags, type->format, &angle);
  }
}

static void run_clamp(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  for (uint32_t i = 0; i < type->cells; i++) {
    const Cell *value = &operand(machine, instr, 0)[i], *low = &operand(machine, instr, 1)[i];
    const Cell *high = &operand(machine, instr, 2)[i];
    Cell capped = floating_apply(machine, FLOAT_MINIMUM, instr->flags, type->format,
                                 (const Cell *[]){value, high});
    result(machine, instr, 0)[i] = floating_apply(machine, FLOAT_MAXIMUM, instr->flags,
                                                  type->format, (const Cell *[]){&capped, low});
  }
}

#define LIBM_ROW(name, libm) {"math." #name, run_float, import_float, FLOAT_LIBM_##name, 0},

const OpDef math_ops[] = {
    {"math.absi", run_integer_magnitude, NULL, 0, 0},
    {"math.ctlz", run_integer_count_bits, NULL, COUNT_LEADING_ZEROS, 0},
    {"math.cttz", run_integer_count_bits, NULL, COUNT_TRAILING_ZEROS, 0},
    {"math.ctpop", run_integer_count_bits, NULL, COUNT_ONES, 0},
    {"math.ipowi", run_integer_power, NULL, 0, 0},
    {"math.absf", run_float, import_float, FLOAT_ABS, 0},
    {"math.copysign", run_float, import_float, FLOAT_COPYSIGN, 0},
    {"math.fma", run_float, import_float, FLOAT_FMA, 0},
    {"math.powf", run_float, import_float, FLOAT_POW, 0},
    {"math.atan2", run_float, import_float, FLOAT_ATAN2, 0},
    {"math.rsqrt", run_float, import_float, FLOAT_RSQRT, 0},
    {"math.fpowi", run_float_integer_power, import_float, 0, 0},
    {"math.clampf", run_clamp, import_float, 0, 0},
    {"math.sincos", run_sincos, import_float, 0, 0},
    {"math.isnan", run_classify, import_float, IS_NAN, 0},
    {"math.isinf", run_classify, import_float, IS_INFINITE, 0},
    {"math.isfinite", run_classify, import_float, IS_FINITE, 0},
    {"math.isnormal", run_classify, import_float, IS_NORMAL, 0},
    UNARY_LIBM(LIBM_ROW){0},
};
