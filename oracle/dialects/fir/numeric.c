// Flang's runtime: norms, searches, sums of complex numbers, and the model of reals.
#include "oracle/dialects/fir/runtime.h"
#include "oracle/interp/elementwise.h"

#include <float.h>
#include <math.h>

static double real_of(Machine *machine, const Cell *cell, RealFormat format) {
  if (!format)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on operands of these types");
  if (real_taint(cell, format))
    machine_stop_tainted(machine, cell->taint, "a branch on");
  return real_decode(cell->bits, format);
}

// The array without the dimension. Each of its elements starts a line along that.
static Box starts_of_lines(const Box *array, unsigned dimension) {
  Box starts = *array;
  starts.rank--;
  for (unsigned i = dimension; i < starts.rank; i++)
    starts.dimensions[i] = array->dimensions[i + 1];
  return starts;
}

static Box line_at(const Box *array, unsigned dimension, int64_t number) {
  Box starts = starts_of_lines(array, dimension), line = *array;
  line.base = box_element_at(&starts, number);
  line.rank = line.rank > 0;
  line.dimensions[0] = array->dimensions[dimension];
  return line;
}

// Scaled by the largest element so far, as the runtime does to keep the squares in range.
static Cell norm(Machine *machine, const Box *array) {
  Type type = runtime_number_type(machine, array);
  double largest = 0, sum = 0;
  for (int64_t i = 0, count = box_element_count(array); i < count; i++) {
    Cell number = runtime_number_at(machine, array, &type, i);
    double size = fabs(real_of(machine, &number, type.format));
    if (largest != 0) {
      double ratio = size > largest ? largest / size : size / largest;
      sum = (size > largest ? sum * (ratio * ratio) : sum) + ratio * ratio;
    }
    largest = largest == 0 || size > largest ? size : largest;
  }
  return real_result(largest * sqrt(1 + sum), type.format ? type.format : REAL_F64);
}

static void run_norm(Machine *machine, const Instr *call) {
  Box array = runtime_box(machine, call, 0);
  Type type = runtime_number_type(machine, &array);
  runtime_return_number(machine, call, &type, norm(machine, &array));
}

// (result, array, dim, ...)
static void run_norm_of_lines(Machine *machine, const Instr *call) {
  Box array = runtime_box(machine, call, 1);
  unsigned dimension = runtime_dimension(machine, call, 2, &array);
  Box box = starts_of_lines(&array, dimension);
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0, count = box_element_count(&box); i < count; i++) {
    Box line = line_at(&array, dimension, i);
    runtime_set_number_at(machine, &box, i, norm(machine, &line));
  }
}

// Exact for integers up to 64 bits, as long as both sides are integers.
static long double searched_value(Machine *machine, const Box *box, int64_t index) {
  Type type = runtime_number_type(machine, box);
  if (!type.format) {
    int64_t value = runtime_integer_at(machine, box, index);
    return (long double)(box_element(box).category == CATEGORY_LOGICAL ? value != 0 : value);
  }
  Cell number = runtime_number_at(machine, box, &type, index);
  return real_of(machine, &number, type.format);
}

// The number from 1 of the element, or 0. `mask` may be null.
static int64_t find(Machine *machine, const Box *array, long double wanted, const Box *mask,
                    bool backwards) {
  for (int64_t step = 0, count = box_element_count(array); step < count; step++) {
    int64_t i = backwards ? count - 1 - step : step;
    if ((!mask || runtime_integer_at(machine, mask, i)) &&
        searched_value(machine, array, i) == wanted)
      return i + 1;
  }
  return 0;
}

// (result, array, value, kind, [dim,] source file, line, mask, back); variant: whether it has dim.
static void run_find(Machine *machine, const Instr *call) {
  unsigned mask_index = 6 + (unsigned)call->variant;
  Box array = runtime_box(machine, call, 1), value = runtime_box(machine, call, 2);
  bool has_mask = runtime_has_box(machine, call, mask_index);
  bool backwards = runtime_integer(machine, call, mask_index + 1);
  Box mask = has_mask ? runtime_box(machine, call, mask_index) : (Box){0};
  long double wanted = searched_value(machine, &value, 0);
  if (!call->variant) {
    runtime_return_location(machine, call, &array, runtime_integer(machine, call, 3),
                            find(machine, &array, wanted, has_mask ? &mask : NULL, backwards));
    return;
  }
  unsigned dimension = runtime_dimension(machine, call, 4, &array);
  Box box = starts_of_lines(&array, dimension);
  runtime_make_integers(machine, &box, runtime_integer(machine, call, 3));
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0, count = box_element_count(&box); i < count; i++) {
    Box line = line_at(&array, dimension, i),
        its_mask = mask.rank ? line_at(&mask, dimension, i) : mask;
    runtime_set_number_at(
        machine, &box, i,
        cell_index(find(machine, &line, wanted, has_mask ? &its_mask : NULL, backwards)));
  }
}

// (result, vector, mask, field, ...)
static void run_unpack(Machine *machine, const Instr *call) {
  Box vector = runtime_box(machine, call, 1), mask = runtime_box(machine, call, 2);
  Box field = runtime_box(machine, call, 3), box = vector;
  box.rank = mask.rank;
  memcpy(box.dimensions, mask.dimensions, sizeof box.dimensions);
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0, taken = 0, count = box_element_count(&box); i < count; i++) {
    bool takes = runtime_integer_at(machine, &mask, i);
    if (takes && taken >= box_element_count(&vector))
      runtime_fail(machine, "a source with too few elements");
    Cell to = box_element_at(&box, i);
    Cell from = takes ? box_element_at(&vector, taken++) : box_element_at(&field, i);
    memory_move(machine, &to, &from, (uint64_t)box.element_size);
  }
  derived_for_each(machine, &box, derived_unshare);
}

typedef struct {
  Cell real, imaginary;
} Complex;

static Cell apply(Machine *machine, FloatOp op, RealFormat format, Cell a, Cell b) {
  return floating_apply(machine, op, FAST_INEXACT, format, (const Cell *[]){&a, &b});
}

static Complex times(Machine *machine, RealFormat format, Complex a, Complex b) {
  return (Complex){
      apply(machine, FLOAT_SUB, format, apply(machine, FLOAT_MUL, format, a.real, b.real),
            apply(machine, FLOAT_MUL, format, a.imaginary, b.imaginary)),
      apply(machine, FLOAT_ADD, format, apply(machine, FLOAT_MUL, format, a.real, b.imaginary),
            apply(machine, FLOAT_MUL, format, a.imaginary, b.real))};
}

static Type complex_part(Machine *machine, const Box *array) {
  BoxElement element = box_element(array);
  if (element.category != CATEGORY_COMPLEX || !element.format)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on elements of this type");
  Type part = type_scalar(TYPE_REAL, 8 * element.bytes, 1);
  part.format = element.format;
  return part;
}

static Complex complex_at(Machine *machine, const Box *array, int64_t index) {
  Type part = complex_part(machine, array), pair = type_array(&part, 2);
  Cell pointer = box_element_at(array, index), cells[2];
  machine_spend(machine, 1);
  memory_load(machine, &pointer, &pair, 0, cells);
  return (Complex){cells[0], cells[1]};
}

enum { SUM, PRODUCT, DOT_PRODUCT };

// (where the result goes, array, source file, line, dim, mask), or (where, array, array, ...)
static void run_complex_reduction(Machine *machine, const Instr *call) {
  Box array = runtime_box(machine, call, 1);
  Type part = complex_part(machine, &array), pair = type_array(&part, 2);
  bool is_dot = call->variant == DOT_PRODUCT,
       has_other = is_dot || runtime_has_box(machine, call, 5);
  Box other = has_other ? runtime_box(machine, call, is_dot ? 2 : 5) : (Box){0};
  if (other.rank && box_element_count(&other) != box_element_count(&array))
    runtime_fail(machine, "arrays of different sizes");
  Complex total = {cell_of(real_encode(call->variant == PRODUCT, part.format)), cell_of(0)};
  for (int64_t i = 0, count = box_element_count(&array); i < count; i++) {
    if (!is_dot && has_other && !runtime_integer_at(machine, &other, i))
      continue;
    Complex term = complex_at(machine, &array, i);
    if (is_dot) {
      term.imaginary = apply(machine, FLOAT_NEG, part.format, term.imaginary, term.imaginary);
      term = times(machine, part.format, term, complex_at(machine, &other, i));
    }
    total =
        call->variant == PRODUCT
            ? times(machine, part.format, total, term)
            : (Complex){apply(machine, FLOAT_ADD, part.format, total.real, term.real),
                        apply(machine, FLOAT_ADD, part.format, total.imaginary, term.imaginary)};
  }
  memory_store(machine, runtime_pointer(machine, call, 0), &pair, 0,
               (Cell[]){total.real, total.imaginary});
}

enum { EXPONENT, FRACTION, SPACING, RECIPROCAL_SPACING, SCALE, SET_EXPONENT };

static double model_value(int question, double value, int power, RealFormat format) {
  int exponent, digits = (int)real_fraction_width(format) + 1;
  double fraction = frexp(value, &exponent), tiny = format == REAL_F32 ? FLT_MIN : DBL_MIN;
  if (!isfinite(value) && question != SCALE)
    return NAN;
  switch (question) {
  case FRACTION: return fraction;
  case SPACING: return value == 0 ? tiny : fmax(ldexp(1, exponent - digits), tiny);
  case RECIPROCAL_SPACING: return ldexp(fabs(fraction), digits);
  case SCALE: return ldexp(value, power);
  case SET_EXPONENT: return ldexp(fraction, power);
  default: return exponent;
  }
}

static void run_model(Machine *machine, const Instr *call) {
  const Type *type = call->operands->type;
  double value = real_of(machine, operand(machine, call, 0), type->format);
  int64_t power = call->variant >= SCALE ? runtime_integer(machine, call, 1) : 0;
  power = power > INT16_MAX ? INT16_MAX : power < INT16_MIN ? INT16_MIN : power;
  value = model_value(call->variant, value, (int)power, type->format);
  if (call->variant == EXPONENT)
    runtime_return(machine, call, cell_index(isnan(value) ? INT32_MAX : (int64_t)value));
  else
    runtime_return_number(machine, call, type, real_result(value, type->format));
}

#define OF_BOTH_KINDS(name, rest, run, variant)                                                    \
  RUNTIME_SINCE_2(name "4" rest, run, variant), RUNTIME_SINCE_2(name "8" rest, run, variant)

const OpDef fir_numeric_ops[] = {
    OF_BOTH_KINDS("Norm2_", "", run_norm, 0),
    RUNTIME_SINCE_2("Norm2Dim", run_norm_of_lines, 0),
    RUNTIME_SINCE_2("Findloc", run_find, false),
    RUNTIME_SINCE_2("FindlocDim", run_find, true),
    RUNTIME_SINCE_2("Unpack", run_unpack, 0),
    OF_BOTH_KINDS("CppSumComplex", "", run_complex_reduction, SUM),
    OF_BOTH_KINDS("CppProductComplex", "", run_complex_reduction, PRODUCT),
    OF_BOTH_KINDS("CppDotProductComplex", "", run_complex_reduction, DOT_PRODUCT),
    OF_BOTH_KINDS("Exponent", "_4(f)i", run_model, EXPONENT),
    OF_BOTH_KINDS("Fraction", "(f)f", run_model, FRACTION),
    OF_BOTH_KINDS("Spacing", "(f)f", run_model, SPACING),
    OF_BOTH_KINDS("RRSpacing", "(f)f", run_model, RECIPROCAL_SPACING),
    OF_BOTH_KINDS("Scale", "(fi)f", run_model, SCALE),
    OF_BOTH_KINDS("SetExponent", "(fi)f", run_model, SET_EXPONENT),
    {0},
};
