// Complex numbers: MLIR's dialect, FIR's own ops, and the C functions that flang calls for them.
#include "oracle/interp/call.h"
#include "oracle/interp/elementwise.h"

#include <complex.h>

enum { REAL_PART, IMAGINARY_PART, PART_COUNT };
enum { FLOAT_EQUAL = 1, FLOAT_NOT_EQUAL = 13 };

static RealFormat part_format(const Instr *instr) {
  return type_of_cell(instr->operands->type, 0)->format;
}

static void import_complex(Importer *importer, MlirOperation op, Instr *instr) {
  import_float(importer, op, instr);
  if (part_format(instr) == REAL_OTHER)
    import_refuse(importer, instr, "on parts other than f16, bf16, f32 and f64");
}

static void run_create(Machine *machine, const Instr *instr) {
  for (unsigned i = 0; i < PART_COUNT; i++)
    result(machine, instr, 0)[i] = *operand(machine, instr, i);
}

static void run_part(Machine *machine, const Instr *instr) {
  *result(machine, instr, 0) = operand(machine, instr, 0)[instr->variant];
}

static Cell apply(Machine *machine, const Instr *instr, FloatOp op, const Cell *a, const Cell *b) {
  return floating_apply(machine, op, instr->flags, part_format(instr), (const Cell *[]){a, b});
}

// variant: a FloatOp.
static void run_by_part(Machine *machine, const Instr *instr) {
  const Cell *a = operand(machine, instr, 0),
             *b = operand(machine, instr, instr->operand_count - 1);
  for (unsigned i = 0; i < PART_COUNT; i++)
    result(machine, instr, 0)[i] = apply(machine, instr, instr->variant, &a[i], &b[i]);
}

static void run_conjugate(Machine *machine, const Instr *instr) {
  const Cell *value = operand(machine, instr, 0);
  Cell *conjugate = result(machine, instr, 0);
  conjugate[REAL_PART] = value[REAL_PART];
  conjugate[IMAGINARY_PART] = apply(machine, instr, FLOAT_NEG, &value[IMAGINARY_PART], NULL);
}

// The product may be one of the factors.
static void multiply(Machine *machine, const Instr *instr, const Cell *a, const Cell *b,
                     Cell *product) {
  Cell parts[PART_COUNT];
  for (unsigned i = 0; i < PART_COUNT; i++) {
    Cell first = apply(machine, instr, FLOAT_MUL, &a[REAL_PART], &b[i]);
    Cell second = apply(machine, instr, FLOAT_MUL, &a[IMAGINARY_PART], &b[1 - i]);
    parts[i] = apply(machine, instr, i == REAL_PART ? FLOAT_SUB : FLOAT_ADD, &first, &second);
  }
  cells_copy(product, parts, PART_COUNT);
}

static void run_multiply(Machine *machine, const Instr *instr) {
  multiply(machine, instr, operand(machine, instr, 0), operand(machine, instr, 1),
           result(machine, instr, 0));
}

// variant: the predicate. Only equality needs it to hold of both parts.
static void run_compare(Machine *machine, const Instr *instr) {
  Cell parts[PART_COUNT];
  for (unsigned i = 0; i < PART_COUNT; i++)
    parts[i] = floating_compare(machine, instr->variant, instr->flags, part_format(instr),
                                operand(machine, instr, 0) + i, operand(machine, instr, 1) + i);
  *result(machine, instr, 0) = integer_binary(
      machine, instr->variant == FLOAT_EQUAL ? INT_AND : INT_OR, 0, 1, &parts[0], &parts[1]);
}

static void import_fir_compare(Importer *importer, MlirOperation op, Instr *instr) {
  import_predicate(importer, op, instr);
  import_complex(importer, op, instr);
  if (instr->variant != FLOAT_EQUAL && instr->variant != FLOAT_NOT_EQUAL)
    import_refuse(importer, instr, "with a predicate other than oeq and une");
}

static void run_integer_power(Machine *machine, const Instr *instr) {
  int64_t exponent = machine_integer(machine, &instr->operands[1], "an exponent that is");
  if (exponent < 0)
    machine_stop(machine, STOP_UNSUPPORTED, "a negative power of a complex number");
  Cell *power = result(machine, instr, 0), square[PART_COUNT];
  cells_copy(square, operand(machine, instr, 0), PART_COUNT);
  power[REAL_PART] = cell_of(real_encode(1, part_format(instr)));
  power[IMAGINARY_PART] = cell_of(0);
  for (; exponent; exponent /= 2) {
    if (exponent % 2)
      multiply(machine, instr, power, square, power);
    multiply(machine, instr, square, square, square);
  }
}

// One row a function of one complex operand: the dialect's name, then libm's.
#define UNARY_FUNCTIONS(X)                                                                         \
  X(abs, cabs)                                                                                     \
  X(angle, carg)                                                                                   \
  X(cos, ccos) X(exp, cexp) X(log, clog) X(sin, csin) X(sqrt, csqrt) X(tan, ctan) X(tanh, ctanh)

#define ENUMERATOR(name, libm) COMPLEX_##name,
typedef enum {
  UNARY_FUNCTIONS(ENUMERATOR) COMPLEX_DIVIDE,
  COMPLEX_POWER,
  COMPLEX_ATAN2, // libm has none of these
  COMPLEX_EXPM1,
  COMPLEX_LOG1P,
  COMPLEX_RSQRT,
  COMPLEX_SIGN,
} ComplexFunction;

static double complex compute(ComplexFunction function, bool is_double, double complex a,
                              double complex b) {
  float complex narrow_a = (float complex)a, narrow_b = (float complex)b;
  switch (function) {
#define LIBM_CASE(name, libm)                                                                      \
  case COMPLEX_##name: return is_double ? libm(a) : libm##f(narrow_a);
    UNARY_FUNCTIONS(LIBM_CASE)
  case COMPLEX_DIVIDE: return is_double ? a / b : narrow_a / narrow_b;
  case COMPLEX_ATAN2: return -I * clog((b + I * a) / csqrt(a * a + b * b));
  case COMPLEX_EXPM1: return cexp(a) - 1;
  case COMPLEX_LOG1P: return clog(a + 1);
  case COMPLEX_RSQRT: return 1 / csqrt(a);
  case COMPLEX_SIGN: return a == 0 ? a : a / cabs(a);
  default: return is_double ? cpow(a, b) : cpowf(narrow_a, narrow_b);
  }
}

// The operands' cells are the parts.
static void run_function(Machine *machine, const Instr *instr) {
  RealFormat format = part_format(instr);
  double parts[2 * PART_COUNT] = {0}, *next = parts;
  Taint taint = TAINT_NONE;
  for (uint32_t i = 0; i < instr->operand_count; i++) {
    for (uint32_t j = 0; j < instr->operands[i].type->cells; j++) {
      const Cell *cell = operand(machine, instr, i) + j;
      taint = taint_join(taint, real_taint(cell, format));
      *next++ = real_decode(cell->bits, format);
    }
  }
  double complex value =
      compute(instr->variant, format == REAL_F64, __builtin_complex(parts[0], parts[1]),
              __builtin_complex(parts[2], parts[3]));
  for (uint32_t i = 0; i < instr->results->type->cells; i++) {
    Cell part = real_result(i == REAL_PART ? creal(value) : cimag(value), format);
    part = taint ? cell_smeared(part.bits, taint, real_width(format)) : part;
    result(machine, instr, 0)[i] = floating_apply(machine, FLOAT_COPYSIGN, instr->flags, format,
                                                  (const Cell *[]){&part, &part});
  }
}

// Each lowering has an algorithm of its own for these ops.
static void import_inexact(Importer *importer, MlirOperation op, Instr *instr) {
  import_complex(importer, op, instr);
  instr->flags |= FAST_INEXACT;
}

// Once lowered to a platform's ABI, a call passes its numbers in other ways; it stays external.
static void import_libm_call(Importer *importer, MlirOperation op, Instr *instr) {
  uint32_t cells = 0;
  bool fits = instr->operand_count && instr->result_count == 1;
  for (uint32_t i = 0; fits && i <= instr->operand_count; i++) {
    const Type *type = instr->operands[i].type;
    fits = (type->kind == TYPE_REAL || mlirTypeIsAComplex(type->source)) &&
           type_of_cell(type, 0)->format == part_format(instr);
    cells += i < instr->operand_count ? type->cells : 0;
  }
  if (fits && cells == (instr->variant < COMPLEX_DIVIDE ? 1 : 2) * PART_COUNT)
    import_complex(importer, op, instr);
  else
    instr->run = run_call;
}

static void import_conjugate_call(Importer *importer, MlirOperation op, Instr *instr) {
  if (instr->operand_count == 1 && instr->result_count == 1 &&
      instr->operands->type == instr->results->type)
    import_libm_call(importer, op, instr);
  else
    instr->run = run_call;
}

#define LIBM_ROWS(libm, function)                                                                  \
  {"@" #libm, run_function, import_libm_call, function, 0},                                        \
      {"@" #libm "f", run_function, import_libm_call, function, 0},
#define UNARY_ROWS(name, libm)                                                                     \
  {"complex." #name, run_function, import_inexact, COMPLEX_##name, 0},                             \
      LIBM_ROWS(libm, COMPLEX_##name)

const OpDef complex_ops[] = {
    {"complex.constant", run_constant, import_constant, 0, 0},
    {"complex.create", run_create, NULL, 0, 0},
    {"complex.re", run_part, NULL, REAL_PART, 0},
    {"complex.im", run_part, NULL, IMAGINARY_PART, 0},
    {"complex.add", run_by_part, import_complex, FLOAT_ADD, 0},
    {"complex.sub", run_by_part, import_complex, FLOAT_SUB, 0},
    {"complex.neg", run_by_part, import_complex, FLOAT_NEG, 0},
    {"complex.conj", run_conjugate, import_complex, 0, 0},
    {"complex.mul", run_multiply, import_complex, 0, 0},
    {"complex.div", run_function, import_inexact, COMPLEX_DIVIDE, 0},
    {"complex.pow", run_function, import_inexact, COMPLEX_POWER, 0},
    {"complex.atan2", run_function, import_inexact, COMPLEX_ATAN2, SINCE(2)},
    {"complex.expm1", run_function, import_inexact, COMPLEX_EXPM1, SINCE(2)},
    {"complex.log1p", run_function, import_inexact, COMPLEX_LOG1P, SINCE(2)},
    {"complex.rsqrt", run_function, import_inexact, COMPLEX_RSQRT, SINCE(2)},
    {"complex.sign", run_function, import_inexact, COMPLEX_SIGN, SINCE(2)},
    {"@conj", run_conjugate, import_conjugate_call, 0, SINCE(2)},
    {"@conjf", run_conjugate, import_conjugate_call, 0, SINCE(2)},
    {"complex.powi", run_integer_power, import_inexact, 0, 0},
    {"complex.eq", run_compare, import_complex, FLOAT_EQUAL, 0},
    {"complex.neq", run_compare, import_complex, FLOAT_NOT_EQUAL, 0},
    {"fir.addc", run_by_part, import_complex, FLOAT_ADD, 0},
    {"fir.subc", run_by_part, import_complex, FLOAT_SUB, 0},
    {"fir.negc", run_by_part, import_complex, FLOAT_NEG, 0},
    {"fir.mulc", run_multiply, import_complex, 0, 0},
    {"fir.divc", run_function, import_inexact, COMPLEX_DIVIDE, 0},
    {"fir.cmpc", run_compare, import_fir_compare, 0, 0},
    {"@__divsc3", run_function, import_libm_call, COMPLEX_DIVIDE, 0},
    {"@__divdc3", run_function, import_libm_call, COMPLEX_DIVIDE, 0},
    // clang-format off
    LIBM_ROWS(cpow, COMPLEX_POWER)
    UNARY_FUNCTIONS(UNARY_ROWS)
    {0},
    // clang-format on
};
