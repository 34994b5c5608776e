// Flang's runtime: the intrinsic functions on characters and arrays.
#include "oracle/dialects/fir/runtime.h"
#include "oracle/interp/elementwise.h"

#include <math.h>

// Characters of KIND 1.

typedef struct {
  Cell base;
  int64_t length;
} String;

static String string_argument(Machine *machine, const Instr *call, unsigned base, unsigned length) {
  return (String){*runtime_pointer(machine, call, base), runtime_integer(machine, call, length)};
}

// A blank beyond the end.
static uint8_t code_at(Machine *machine, const String *string, int64_t at) {
  Type byte = type_scalar(TYPE_INTEGER, 8, 1);
  Cell pointer = fir_offset(string->base, (uint64_t)at, TAINT_NONE), code = cell_of(' ');
  machine_spend(machine, 1);
  if (at < string->length)
    memory_load(machine, &pointer, &byte, 0, &code);
  return (uint8_t)machine_defined(machine, &code, "a branch on");
}

static void run_compare(Machine *machine, const Instr *call) {
  String a = string_argument(machine, call, 0, 2), b = string_argument(machine, call, 1, 3);
  int order = 0;
  for (int64_t i = 0; !order && (i < a.length || i < b.length); i++)
    order = code_at(machine, &a, i) - code_at(machine, &b, i);
  runtime_return(machine, call, cell_index((order > 0) - (order < 0)));
}

typedef enum { SEARCH_INDEX, SEARCH_SCAN, SEARCH_VERIFY } Search;

static bool found_at(Machine *machine, Search search, const String *text, const String *pattern,
                     int64_t at) {
  for (int64_t i = 0; i < pattern->length; i++) {
    bool same = code_at(machine, text, search == SEARCH_INDEX ? at + i : at) ==
                code_at(machine, pattern, i);
    if (search == SEARCH_INDEX ? !same : same)
      return search == SEARCH_SCAN;
  }
  return search != SEARCH_SCAN;
}

static void run_search(Machine *machine, const Instr *call) {
  String text = string_argument(machine, call, 0, 1),
         pattern = string_argument(machine, call, 2, 3);
  bool backwards = runtime_integer(machine, call, 4);
  if (text.length < 0 || pattern.length < 0)
    runtime_fail(machine, "a negative length");
  int64_t last = text.length - (call->variant == SEARCH_INDEX ? pattern.length : 1), position = 0;
  for (int64_t i = 0; !position && i <= last; i++) {
    int64_t at = backwards ? last - i : i;
    machine_spend(machine, 1);
    position = found_at(machine, call->variant, &text, &pattern, at) ? at + 1 : 0;
  }
  runtime_return(machine, call, cell_index(position));
}

static Box string_box(Machine *machine, const Instr *call) {
  Box box = runtime_box(machine, call, 1);
  if (box_element(&box).bytes != 1 || box.rank)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on an array or on wide characters");
  return box;
}

static void move_bytes(Machine *machine, Cell to, int64_t to_at, Cell from, int64_t from_at,
                       int64_t count) {
  to = fir_offset(to, (uint64_t)to_at, TAINT_NONE);
  from = fir_offset(from, (uint64_t)from_at, TAINT_NONE);
  if (count > 0)
    memory_move(machine, &to, &from, (uint64_t)count);
}

enum { TRIM, ADJUST_RIGHT, ADJUST_LEFT };

static void run_move_blanks(Machine *machine, const Instr *call) {
  Box box = string_box(machine, call);
  String text = {box.base, box.element_size};
  int64_t blanks = 0;
  while (blanks < text.length &&
         code_at(machine, &text,
                 call->variant == ADJUST_LEFT ? blanks : text.length - 1 - blanks) == ' ')
    blanks++;
  box.element_size -= call->variant == TRIM ? blanks : 0;
  runtime_allocate_result(machine, call, &box);
  runtime_pad(machine, box.base, 1, 0, box.element_size);
  move_bytes(machine, box.base, call->variant == ADJUST_RIGHT ? blanks : 0, text.base,
             call->variant == ADJUST_LEFT ? blanks : 0, text.length - blanks);
}

static void run_repeat(Machine *machine, const Instr *call) {
  Box text = string_box(machine, call), box = text;
  int64_t count = runtime_integer(machine, call, 2);
  if (count < 0 || __builtin_mul_overflow(count, text.element_size, &box.element_size))
    runtime_fail(machine, "a count for REPEAT that is negative or too large");
  runtime_allocate_result(machine, call, &box);
  for (int64_t at = 0; at < box.element_size; at += text.element_size)
    move_bytes(machine, box.base, at, text.base, 0, text.element_size);
}

// Inquiries.

unsigned runtime_dimension(Machine *machine, const Instr *call, unsigned index, const Box *box) {
  int64_t dimension = runtime_integer(machine, call, index);
  if (dimension < 1 || dimension > box->rank)
    runtime_fail(machine, "a DIM= that the array lacks");
  return (unsigned)dimension - 1;
}

enum { ASK_CONTIGUOUS, ASK_SIZE, ASK_EXTENT, ASK_LOWER_BOUND };

static void run_inquiry(Machine *machine, const Instr *call) {
  Box box = runtime_box(machine, call, 0);
  int64_t value =
      call->variant == ASK_SIZE ? box_element_count(&box) : box_is_contiguous(&box, box.rank);
  if (call->variant >= ASK_EXTENT) {
    const BoxDimension *it = &box.dimensions[runtime_dimension(machine, call, 1, &box)];
    value = call->variant == ASK_EXTENT ? it->extent : it->lower;
  }
  runtime_return(machine, call, cell_index(value));
}

// Arrays of integers, reals and logicals.

Type runtime_number_type(Machine *machine, const Box *box) {
  BoxElement element = box_element(box);
  bool is_real = element.category == CATEGORY_REAL && element.format != REAL_OTHER;
  if (!is_real && element.category != CATEGORY_INTEGER && element.category != CATEGORY_LOGICAL)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on elements of this type");
  Type type = type_scalar(is_real ? TYPE_REAL : TYPE_INTEGER, 8 * element.bytes, 1);
  type.format = element.format;
  return type;
}

Cell runtime_number_at(Machine *machine, const Box *box, const Type *type, int64_t index) {
  Cell pointer = box_element_at(box, index), number;
  machine_spend(machine, 1);
  memory_load(machine, &pointer, type, 0, &number);
  return number;
}

void runtime_set_number_at(Machine *machine, const Box *box, int64_t index, Cell number) {
  Type type = runtime_number_type(machine, box);
  Cell pointer = box_element_at(box, index);
  memory_store(machine, &pointer, &type, 0, &number);
}

int64_t runtime_integer_at(Machine *machine, const Box *box, int64_t index) {
  Type type = runtime_number_type(machine, box);
  Cell number = runtime_number_at(machine, box, &type, index);
  return (int64_t)bits_signed(machine_defined(machine, &number, "a runtime call with"), type.width);
}

typedef enum { SUM, PRODUCT, MAXIMUM, MINIMUM, COUNT, ANY, ALL } Reduction;

// A reduction in progress. Like the runtime's, it sums reals with Kahan's correction.
typedef struct {
  Reduction reduction;
  Type type;
  Cell value, correction;
  int64_t count, best; // the elements seen, and the number from 1 of the extreme one
} Fold;

static Cell arithmetic(Machine *machine, const Type *type, IntegerOp on_integers, FloatOp on_reals,
                       Cell a, Cell b) {
  return combiner_apply(machine,
                        type->kind == TYPE_REAL ? (Combiner){COMBINE_FLOAT, on_reals}
                                                : (Combiner){COMBINE_INTEGER, on_integers},
                        0, type, &a, &b);
}

static Fold fold_begin(Reduction reduction, const Type *type) {
  Fold fold = {.reduction = reduction, .type = *type};
  bool is_real = type->kind == TYPE_REAL;
  Bits sign = bits_sign(type->width);
  Bits greatest = (is_real ? real_encode(INFINITY, type->format) : sign) - 1;
  if (reduction == PRODUCT || reduction == ALL)
    fold.value = cell_of(is_real ? real_encode(1, type->format) : 1);
  else if (reduction == MINIMUM || reduction == MAXIMUM)
    fold.value = cell_of(reduction == MINIMUM ? greatest : is_real ? greatest | sign : sign);
  return fold;
}

static void fold_sum(Machine *machine, Fold *fold, Cell number) {
  const Type *type = &fold->type;
  Cell next = arithmetic(machine, type, INT_SUB, FLOAT_SUB, number, fold->correction);
  bool is_nan = type->kind == TYPE_REAL && isnan(real_decode(next.bits, type->format));
  Cell sum = arithmetic(machine, type, INT_ADD, FLOAT_ADD, fold->value, is_nan ? number : next);
  Cell gain = arithmetic(machine, type, INT_SUB, FLOAT_SUB, sum, fold->value);
  if (type->kind == TYPE_REAL)
    fold->correction =
        is_nan ? cell_of(0) : arithmetic(machine, type, INT_SUB, FLOAT_SUB, gain, next);
  fold->value = sum;
}

// Whether the number replaces the extreme so far. A NaN stays only until a number comes.
static bool fold_prefers(Machine *machine, const Fold *fold, Cell number) {
  const Type *type = &fold->type;
  if (type->kind != TYPE_REAL) {
    SignedBits a = bits_signed(machine_defined(machine, &number, "a branch on"), type->width);
    SignedBits b = bits_signed(fold->value.bits, type->width);
    return !fold->best || (fold->reduction == MAXIMUM ? a > b : a < b);
  }
  if (real_taint(&number, type->format) != TAINT_NONE)
    machine_stop_tainted(machine, number.taint, "a branch on");
  double a = real_decode(number.bits, type->format),
         b = real_decode(fold->value.bits, type->format);
  return !fold->best || (isnan(b) && !isnan(a)) || (fold->reduction == MAXIMUM ? a > b : a < b);
}

static void fold_add(Machine *machine, Fold *fold, const Box *array, int64_t index) {
  if (fold->reduction >= COUNT) {
    Bits truth = runtime_integer_at(machine, array, index) != 0, *bits = &fold->value.bits;
    *bits = fold->reduction == COUNT ? *bits + truth
            : fold->reduction == ANY ? *bits | truth
                                     : *bits & truth;
    return;
  }
  Cell number = runtime_number_at(machine, array, &fold->type, index);
  if (fold->reduction == SUM) {
    fold_sum(machine, fold, number);
  } else if (fold->reduction == PRODUCT) {
    fold->value = arithmetic(machine, &fold->type, INT_MUL, FLOAT_MUL, fold->value, number);
  } else if (fold_prefers(machine, fold, number)) {
    fold->value = number;
    fold->best = fold->count + 1;
  }
}

// The elements that one result is made of, by their numbers in array element order.
typedef struct {
  int64_t first, step, count;
} Run;

static Fold fold_run(Machine *machine, const Instr *call, const Box *array, unsigned mask_argument,
                     Run run) {
  Type type = runtime_number_type(machine, array);
  Fold fold = fold_begin(call->variant, &type);
  bool has_mask = fold.reduction < COUNT && runtime_has_box(machine, call, mask_argument);
  Box mask = has_mask ? runtime_box(machine, call, mask_argument) : (Box){0};
  if (mask.rank && box_element_count(&mask) != box_element_count(array))
    runtime_fail(machine, "a MASK= of another size");
  for (; fold.count < run.count; fold.count++) {
    int64_t index = run.first + fold.count * run.step;
    if (!has_mask || runtime_integer_at(machine, &mask, index))
      fold_add(machine, &fold, array, index);
  }
  return fold;
}

void runtime_return_number(Machine *machine, const Instr *call, const Type *type, Cell number) {
  runtime_return(machine, call, cell_of(0));
  if (call->results->type->width != type->width)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on operands of different types");
  *result(machine, call, 0) = number;
}

// (array, source file, line, dim, mask)
static void run_reduce(Machine *machine, const Instr *call) {
  Box array = runtime_box(machine, call, 0);
  Fold fold = fold_run(machine, call, &array, 4, (Run){0, 1, box_element_count(&array)});
  if (fold.reduction >= COUNT)
    runtime_return(machine, call, fold.value);
  else
    runtime_return_number(machine, call, &fold.type, fold.value);
}

void runtime_make_integers(Machine *machine, Box *box, int64_t bytes) {
  box->type_code = box_type_code((BoxElement){CATEGORY_INTEGER, (unsigned)bytes, REAL_OTHER});
  box->element_size = bytes;
  box->has_addendum = false;
  runtime_number_type(machine, box);
}

static void reduce_dimension(Machine *machine, const Instr *call, unsigned dimension_index,
                             int64_t integer_bytes, bool wants_location) {
  Box array = runtime_box(machine, call, 1), box = array;
  unsigned dimension = runtime_dimension(machine, call, dimension_index, &array);
  box.rank = dimension;
  Run run = {.step = box_element_count(&box), .count = array.dimensions[dimension].extent};
  for (unsigned i = dimension + 1; i < array.rank; i++)
    box.dimensions[box.rank++] = array.dimensions[i];
  if (integer_bytes)
    runtime_make_integers(machine, &box, integer_bytes);
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0, count = box_element_count(&box); i < count; i++) {
    run.first = i % run.step + i / run.step * run.step * run.count;
    Fold fold = fold_run(machine, call, &array, dimension_index + 3, run);
    runtime_set_number_at(machine, &box, i, wants_location ? cell_index(fold.best) : fold.value);
  }
}

// (result, array, dim, source file, line, mask), or for COUNT (result, array, dim, kind, ...)
static void run_reduce_dimension(Machine *machine, const Instr *call) {
  reduce_dimension(machine, call, 2, call->variant == COUNT ? runtime_integer(machine, call, 3) : 0,
                   false);
}

static void refuse_backwards(Machine *machine, const Instr *call, unsigned index) {
  if (runtime_integer(machine, call, index))
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic with BACK=");
}

// (result, array, kind, dim, source file, line, mask, back)
static void run_locate_in_dimension(Machine *machine, const Instr *call) {
  refuse_backwards(machine, call, 7);
  reduce_dimension(machine, call, 3, runtime_integer(machine, call, 2), true);
}

void runtime_return_location(Machine *machine, const Instr *call, const Box *array, int64_t bytes,
                             int64_t best) {
  Box box = {.rank = 1, .dimensions = {{.extent = array->rank}}};
  runtime_make_integers(machine, &box, bytes);
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0, rest = best - 1; i < array->rank; i++) {
    int64_t extent = best ? array->dimensions[i].extent : 1;
    runtime_set_number_at(machine, &box, i, cell_index(best ? rest % extent + 1 : 0));
    rest /= extent;
  }
}

// (result, array, kind, source file, line, mask, back)
static void run_locate(Machine *machine, const Instr *call) {
  refuse_backwards(machine, call, 6);
  Box array = runtime_box(machine, call, 1);
  int64_t best = fold_run(machine, call, &array, 5, (Run){0, 1, box_element_count(&array)}).best;
  runtime_return_location(machine, call, &array, runtime_integer(machine, call, 2), best);
}

static Cell dot(Machine *machine, const Box *a, Run in_a, const Box *b, int64_t first_in_b) {
  Type type = runtime_number_type(machine, a);
  if (a->type_code != b->type_code || box_element(a).category == CATEGORY_LOGICAL)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on logicals or on different types");
  Cell sum = cell_of(0);
  for (int64_t i = 0; i < in_a.count; i++) {
    Cell left = runtime_number_at(machine, a, &type, in_a.first + i * in_a.step);
    Cell right = runtime_number_at(machine, b, &type, first_in_b + i);
    sum = arithmetic(machine, &type, INT_ADD, FLOAT_ADD, sum,
                     arithmetic(machine, &type, INT_MUL, FLOAT_MUL, left, right));
  }
  return sum;
}

static void run_dot_product(Machine *machine, const Instr *call) {
  Box a = runtime_box(machine, call, 0), b = runtime_box(machine, call, 1);
  if (box_element_count(&a) != box_element_count(&b))
    runtime_fail(machine, "DOT_PRODUCT of vectors of different sizes");
  Type type = runtime_number_type(machine, &a);
  runtime_return_number(machine, call, &type,
                        dot(machine, &a, (Run){0, 1, box_element_count(&a)}, &b, 0));
}

// variant: whether the left operand is to be transposed.
static void run_matmul(Machine *machine, const Instr *call) {
  Box a = runtime_box(machine, call, 1), b = runtime_box(machine, call, 2), box = a;
  if (call->variant) {
    a.dimensions[0] = box.dimensions[1];
    a.dimensions[1] = box.dimensions[0];
  }
  if (a.rank - 1 > 1 || b.rank - 1 > 1 || a.dimensions[a.rank - 1].extent != b.dimensions[0].extent)
    runtime_fail(machine, "MATMUL of arrays whose shapes do not fit");
  int64_t rows = a.rank == 2 ? a.dimensions[0].extent : 1, inner = b.dimensions[0].extent;
  box.rank = a.rank + b.rank - 2;
  box.dimensions[0] = a.dimensions[0];
  if (b.rank == 2)
    box.dimensions[box.rank - 1] = b.dimensions[1];
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0, count = box_element_count(&box); i < count; i++)
    runtime_set_number_at(machine, &box, i,
                          dot(machine, &a, (Run){i % rows, rows, inner}, &b, i / rows * inner));
}

// The result takes its elements from `source`, in array element order.
static void return_copy(Machine *machine, const Instr *call, Box *box, const Box *source) {
  if (box_element_count(box) > box_element_count(source))
    runtime_fail(machine, "a source with too few elements");
  runtime_allocate_result(machine, call, box);
  box_copy(machine, box, source);
  derived_for_each(machine, box, derived_unshare);
}

static void run_transpose(Machine *machine, const Instr *call) {
  Box matrix = runtime_box(machine, call, 1), flipped = matrix;
  flipped.dimensions[0] = matrix.dimensions[1];
  flipped.dimensions[1] = matrix.dimensions[0];
  Box box = flipped;
  return_copy(machine, call, &box, &flipped);
}

// (result, source, shape, pad, order, ...)
static void run_reshape(Machine *machine, const Instr *call) {
  Box source = runtime_box(machine, call, 1), shape = runtime_box(machine, call, 2), box = source;
  if (runtime_has_box(machine, call, 3) || runtime_has_box(machine, call, 4))
    machine_stop(machine, STOP_UNSUPPORTED, "RESHAPE with PAD= or ORDER=");
  if (box_element_count(&shape) > FIR_MAX_RANK)
    runtime_fail(machine, "a shape with too many dimensions");
  box.rank = (unsigned)box_element_count(&shape);
  for (unsigned i = 0; i < box.rank; i++)
    box.dimensions[i].extent = runtime_integer_at(machine, &shape, i);
  return_copy(machine, call, &box, &source);
}

// (result, source, dim, copies, ...)
static void run_spread(Machine *machine, const Instr *call) {
  Box source = runtime_box(machine, call, 1);
  if (source.rank++ == FIR_MAX_RANK)
    runtime_fail(machine, "a shape with too many dimensions");
  unsigned dimension = runtime_dimension(machine, call, 2, &source);
  int64_t copies = runtime_integer(machine, call, 3);
  for (unsigned i = source.rank - 1; i > dimension; i--)
    source.dimensions[i] = source.dimensions[i - 1];
  source.dimensions[dimension] = (BoxDimension){1, copies > 0 ? copies : 0, 0};
  Box box = source;
  return_copy(machine, call, &box, &source);
}

// (result, source, mask, vector, ...)
static void run_pack(Machine *machine, const Instr *call) {
  Box source = runtime_box(machine, call, 1), mask = runtime_box(machine, call, 2), box = source;
  int64_t count = box_element_count(&source), kept = 0;
  if (runtime_has_box(machine, call, 3))
    machine_stop(machine, STOP_UNSUPPORTED, "PACK with VECTOR=");
  if (mask.rank && box_element_count(&mask) != count)
    runtime_fail(machine, "a MASK= of another size");
  box.rank = 1;
  box.dimensions[0].extent = 0;
  for (int64_t i = 0; i < count; i++)
    box.dimensions[0].extent += runtime_integer_at(machine, &mask, i) != 0;
  runtime_allocate_result(machine, call, &box);
  for (int64_t i = 0; i < count; i++)
    if (runtime_integer_at(machine, &mask, i))
      move_bytes(machine, box_element_at(&box, kept++), 0, box_element_at(&source, i), 0,
                 box.element_size);
  derived_for_each(machine, &box, derived_unshare);
}

// Where an element of a shifted array comes from, or -1 when from beyond its ends.
static int64_t shifted_index(Run line, int64_t index, int64_t shift, bool is_circular) {
  int64_t position = index / line.step % line.count;
  SignedBits from = (SignedBits)position + shift;
  if (is_circular)
    from = (from % line.count + line.count) % line.count;
  return from < 0 || from >= line.count ? -1 : index + ((int64_t)from - position) * line.step;
}

enum { SHIFT_VECTOR, SHIFT_CIRCULAR, SHIFT_END_OFF };

// (result, source, shift, dim, ...); EOSHIFT has a boundary before its dim.
static void run_shift(Machine *machine, const Instr *call) {
  Box source = runtime_box(machine, call, 1), box = source;
  bool is_end_off = call->variant == SHIFT_END_OFF, is_vector = call->variant == SHIFT_VECTOR;
  box.rank = is_vector ? 0 : runtime_dimension(machine, call, is_end_off ? 4 : 3, &source);
  Run line = {.step = box_element_count(&box), .count = source.dimensions[box.rank].extent};
  box.rank = source.rank;
  runtime_allocate_result(machine, call, &box);
  Box shifts = is_vector ? (Box){0} : runtime_box(machine, call, 2);
  bool has_boundary = is_end_off && runtime_has_box(machine, call, 3);
  Box boundary = has_boundary ? runtime_box(machine, call, 3) : (Box){0};
  for (int64_t i = 0, count = line.count > 0 ? box_element_count(&box) : 0; i < count; i++) {
    int64_t which = i % line.step + i / line.step / line.count * line.step;
    int64_t shift =
        is_vector ? runtime_integer(machine, call, 2) : runtime_integer_at(machine, &shifts, which);
    int64_t from = shifted_index(line, i, shift, !is_end_off);
    if (from < 0 && !has_boundary)
      runtime_set_number_at(machine, &box, i, cell_of(0));
    else
      move_bytes(machine, box_element_at(&box, i), 0,
                 from < 0 ? box_element_at(&boundary, which) : box_element_at(&source, from), 0,
                 box.element_size);
  }
  derived_for_each(machine, &box, derived_unshare);
}

// (result, source, mold, source file, line, size); variant: whether there is a size.
static void run_transfer(Machine *machine, const Instr *call) {
  Box given = runtime_box(machine, call, 1), source = box_clone(machine, &given);
  Box box = runtime_box(machine, call, 2);
  int64_t bytes = (int64_t)memory_object(machine, source.base.object)->size;
  box.rank = box.rank || call->variant;
  box.dimensions[0].extent = call->variant ? runtime_integer(machine, call, 5)
                             : box.element_size > 0
                                 ? (bytes - 1 + box.element_size) / box.element_size
                                 : 0;
  runtime_allocate_result(machine, call, &box);
  int64_t room = (int64_t)memory_object(machine, box.base.object)->size;
  move_bytes(machine, box.base, 0, source.base, 0, bytes < room ? bytes : room);
  memory_release(machine, &source.base);
}

// Scalars.

// variant: whether the result takes the sign of the divisor, as MODULO's does.
static void run_remainder(Machine *machine, const Instr *call) {
  const Type *type = call->operands->type;
  if (call->operand_count < 2 || !type->format || type != call->operands[1].type)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on operands of these types");
  Cell divisor = *operand(machine, call, 1);
  Cell rest = arithmetic(machine, type, INT_SREM, FLOAT_REM, *operand(machine, call, 0), divisor);
  double by = real_decode(divisor.bits, type->format), left = real_decode(rest.bits, type->format);
  if (by == 0)
    runtime_fail(machine, "MOD or MODULO by zero");
  if (call->variant && left != 0 && (left < 0) != (by < 0))
    rest = arithmetic(machine, type, INT_ADD, FLOAT_ADD, rest, divisor);
  runtime_return_number(machine, call, type, rest);
}

// NINT.
static void run_nearest_integer(Machine *machine, const Instr *call) {
  RealFormat format = call->operands->type->format;
  unsigned width = call->results->type->width;
  Cell rounded = floating_apply(machine, FLOAT_LIBM_round, 0, format,
                                (const Cell *[]){operand(machine, call, 0)});
  *result(machine, call, 0) = fir_real_to_integer(&rounded, format, width, true);
}

#define OF_EACH_TYPE(name, run, variant)                                                           \
  RUNTIME(name "Integer1", run, variant), RUNTIME(name "Integer2", run, variant),                  \
      RUNTIME(name "Integer4", run, variant), RUNTIME(name "Integer8", run, variant),              \
      RUNTIME(name "Real4", run, variant), RUNTIME(name "Real8", run, variant)
#define OF_EACH_PAIR(name, run, variant)                                                           \
  RUNTIME(name "Integer4Integer4", run, variant), RUNTIME(name "Integer8Integer8", run, variant),  \
      RUNTIME(name "Real4Real4", run, variant), RUNTIME(name "Real8Real8", run, variant)

const OpDef fir_intrinsics_ops[] = {
    RUNTIME("CharacterCompareScalar1", run_compare, 0),
    RUNTIME("Index1", run_search, SEARCH_INDEX),
    RUNTIME("Scan1", run_search, SEARCH_SCAN),
    RUNTIME("Verify1", run_search, SEARCH_VERIFY),
    RUNTIME("Trim", run_move_blanks, TRIM),
    RUNTIME("Adjustl", run_move_blanks, ADJUST_LEFT),
    RUNTIME("Adjustr", run_move_blanks, ADJUST_RIGHT),
    RUNTIME("Repeat", run_repeat, 0),
    RUNTIME("IsContiguous", run_inquiry, ASK_CONTIGUOUS),
    RUNTIME("Size", run_inquiry, ASK_SIZE),
    RUNTIME("SizeDim", run_inquiry, ASK_EXTENT),
    RUNTIME("LboundDim", run_inquiry, ASK_LOWER_BOUND),
    OF_EACH_TYPE("Sum", run_reduce, SUM),
    OF_EACH_TYPE("Product", run_reduce, PRODUCT),
    OF_EACH_TYPE("Maxval", run_reduce, MAXIMUM),
    OF_EACH_TYPE("Minval", run_reduce, MINIMUM),
    RUNTIME("Count", run_reduce, COUNT),
    RUNTIME("Any", run_reduce, ANY),
    RUNTIME("All", run_reduce, ALL),
    RUNTIME("SumDim", run_reduce_dimension, SUM),
    RUNTIME("ProductDim", run_reduce_dimension, PRODUCT),
    RUNTIME("MaxvalDim", run_reduce_dimension, MAXIMUM),
    RUNTIME("MinvalDim", run_reduce_dimension, MINIMUM),
    RUNTIME("CountDim", run_reduce_dimension, COUNT),
    RUNTIME("AnyDim", run_reduce_dimension, ANY),
    RUNTIME("AllDim", run_reduce_dimension, ALL),
    OF_EACH_TYPE("Maxloc", run_locate, MAXIMUM),
    OF_EACH_TYPE("Minloc", run_locate, MINIMUM),
    RUNTIME("MaxlocDim", run_locate_in_dimension, MAXIMUM),
    RUNTIME("MinlocDim", run_locate_in_dimension, MINIMUM),
    OF_EACH_TYPE("DotProduct", run_dot_product, 0),
    OF_EACH_PAIR("Matmul", run_matmul, false),
    OF_EACH_PAIR("MatmulTranspose", run_matmul, true),
    RUNTIME("Transpose", run_transpose, 0),
    RUNTIME("Reshape", run_reshape, 0),
    RUNTIME("Spread", run_spread, 0),
    RUNTIME("Pack", run_pack, 0),
    RUNTIME("CshiftVector", run_shift, SHIFT_VECTOR),
    RUNTIME("Cshift", run_shift, SHIFT_CIRCULAR),
    RUNTIME("Eoshift", run_shift, SHIFT_END_OFF),
    RUNTIME("Transfer", run_transfer, false),
    RUNTIME("TransferSize", run_transfer, true),
    RUNTIME("ModReal4", run_remainder, false),
    RUNTIME("ModReal8", run_remainder, false),
    RUNTIME("ModuloReal4", run_remainder, true),
    RUNTIME("ModuloReal8", run_remainder, true),
    {"@llvm.lround.i32.f32(f)i", run_nearest_integer, import_float, 0, 0},
    {"@llvm.lround.i32.f64(f)i", run_nearest_integer, import_float, 0, 0},
    {"@llvm.lround.i64.f32(f)i", run_nearest_integer, import_float, 0, 0},
    {"@llvm.lround.i64.f64(f)i", run_nearest_integer, import_float, 0, 0},
    {"@llvm.trunc.f32(f)f", run_float, import_float, FLOAT_LIBM_trunc, 0},
    {"@llvm.trunc.f64(f)f", run_float, import_float, FLOAT_LIBM_trunc, 0},
    {0},
};
