// What MLIR's runner libraries print, in their format. vector.print has the very effects of the
// calls that it is lowered to.
#include "oracle/interp/elementwise.h"
#include "oracle/interp/format.h"
#include "oracle/interp/lowered.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/observe.h"
#include "oracle/interp/view.h"

#include <inttypes.h>

enum { MARK_NEWLINE, MARK_COMMA, MARK_OPEN, MARK_CLOSE, MARK_NONE };
static const char *const marks[] = {"\n", ", ", "( ", " )", ""};

// Shown, and not compared.
static void show(const Machine *machine, const char *text) {
  if (observe_output(machine))
    text_puts(observe_output(machine), text);
}

static void print_text(Machine *machine, const char *text) {
  Cell hash = cell_of(hash_bytes(text, strlen(text)));
  if (*text)
    observe_effect(machine, "a print", &(Value){&type_word, &hash}, 1);
  show(machine, text);
}

static void print_number(Machine *machine, const Type *type, Cell cell, bool is_signed) {
  if (type->kind == TYPE_INTEGER && type->width < 64) {
    cell = integer_resize(&cell, type->width, 64, is_signed && type->width > 1, 0);
    type = &type_word;
  }
  observe_effect(machine, "a print", &(Value){type, &cell}, 1);
  Text *out = observe_output(machine);
  if (out && type->format && !real_taint(&cell, type->format))
    text_printf(out, "%g", real_decode(cell.bits, type->format));
  else if (out && type->kind == TYPE_INTEGER && !is_signed && !cell.taint)
    format_decimal(cell.bits, out);
  else if (out)
    format_value(machine, type, &cell, out);
}

static void run_print_number(Machine *machine, const Instr *instr) {
  print_number(machine, instr->operands->type, *operand(machine, instr, 0), instr->variant);
}

// The argument is the float's bits.
static void run_print_half(Machine *machine, const Instr *instr) {
  static const Type halves[] = {
      {.kind = TYPE_REAL, .width = 16, .cells = 1, .format = REAL_F16},
      {.kind = TYPE_REAL, .width = 16, .cells = 1, .format = REAL_BF16},
  };
  print_number(
      machine, &halves[instr->variant == REAL_BF16],
      integer_resize(operand(machine, instr, 0), instr->operands->type->width, 16, false, 0), true);
}

static void run_print_mark(Machine *machine, const Instr *instr) {
  print_text(machine, marks[instr->variant]);
}

// data: the text that follows the value, if there is one.
static void import_vector_print(Importer *importer, MlirOperation op, Instr *instr) {
  static const Keyword punctuation[] = {{"no_punctuation", MARK_NONE},
                                        {"comma", MARK_COMMA},
                                        {"open", MARK_OPEN},
                                        {"close", MARK_CLOSE},
                                        {0}};
  MlirAttribute literal = ir_attr(op, "stringLiteral");
  instr->data = marks[attribute_keywords(importer, ir_attr(op, "punctuation"), punctuation)];
  if (!mlirAttributeIsNull(literal)) {
    MlirStringRef text = mlirStringAttrGetValue(literal);
    instr->data = arena_strndup(importer->arena, text.data, text.length);
  }
  if (!instr->operand_count)
    return;
  const Type *type = instr->operands->type,
             *lane = type->kind == TYPE_VECTOR ? type->element : type;
  instr->variant = !mlirTypeIsAIndex(lane->source) &&
                   !(mlirTypeIsAInteger(lane->source) && mlirIntegerTypeIsUnsigned(lane->source));
  if (!type_is_scalar(lane))
    import_refuse(importer, instr, "on a value that is neither a number nor a vector");
}

// Returns the lane after those that it printed.
static const Cell *print_lanes(Machine *machine, const Instr *instr, const Cell *lane,
                               unsigned dimension) {
  const Type *type = instr->operands->type;
  print_text(machine, marks[MARK_OPEN]);
  for (int64_t i = 0; i < (type->rank ? type->shape[dimension] : 1); i++) {
    print_text(machine, marks[i ? MARK_COMMA : MARK_NONE]);
    if (dimension + 1 < type->rank)
      lane = print_lanes(machine, instr, lane, dimension + 1);
    else
      print_number(machine, type->element, *lane++, instr->variant);
  }
  print_text(machine, marks[MARK_CLOSE]);
  return lane;
}

static void run_vector_print(Machine *machine, const Instr *instr) {
  if (instr->operand_count && instr->operands->type->kind == TYPE_VECTOR)
    print_lanes(machine, instr, operand(machine, instr, 0), 0);
  else if (instr->operand_count)
    run_print_number(machine, instr);
  print_text(machine, instr->data);
}

// Memrefs. A row's variant says what its function takes the elements for.

#define ELEMENT(bytes, real)                                                                       \
  {.kind = (real) != REAL_OTHER ? TYPE_REAL : TYPE_INTEGER,                                        \
   .width = 8 * (bytes),                                                                           \
   .format = (real),                                                                               \
   .cells = 1,                                                                                     \
   .size = (bytes),                                                                                \
   .stride = (bytes),                                                                              \
   .align = 1}
enum { I8, I16, I32, I64, Ind, F16, BF16, F32, F64, C32, C64 };
static const Type elements[] = {
    [I8] = ELEMENT(1, REAL_OTHER),  [I16] = ELEMENT(2, REAL_OTHER), [I32] = ELEMENT(4, REAL_OTHER),
    [I64] = ELEMENT(8, REAL_OTHER), [Ind] = ELEMENT(8, REAL_OTHER), [F16] = ELEMENT(2, REAL_F16),
    [BF16] = ELEMENT(2, REAL_BF16), [F32] = ELEMENT(4, REAL_F32),   [F64] = ELEMENT(8, REAL_F64),
    [C32] = ELEMENT(4, REAL_F32),   [C64] = ELEMENT(8, REAL_F64),
};

static void print_element(Machine *machine, int kind, Cell base, uint64_t position) {
  const Type *type = &elements[kind];
  unsigned parts = kind >= C32 ? 2 : 1;
  for (unsigned i = 0; i < parts; i++) {
    Cell pointer = pointer_offset(base, (int64_t)((position * parts + i) * type->stride)), number;
    machine_spend(machine, 1);
    memory_load(machine, &pointer, type, 0, &number);
    show(machine, parts == 1 ? "" : i ? "," : "(");
    // The runner's streams take a byte for a character.
    if (kind == I8 && observe_output(machine) && !number.taint)
      text_putc(observe_output(machine), (char)number.bits);
    else
      print_number(machine, type, number, kind != Ind);
  }
  show(machine, parts == 1 ? "" : ")");
}

static void print_elements(Machine *machine, int kind, const View *view, unsigned dimension,
                           uint64_t position) {
  if (dimension == view->rank) {
    print_element(machine, kind, view->base, position);
    return;
  }
  show(machine, "[");
  for (int64_t i = 0; i < view->sizes[dimension]; i++) {
    machine_spend(machine, 1);
    if (i && observe_output(machine))
      text_printf(observe_output(machine), ", %s%*s", dimension + 1 < view->rank ? "\n" : "",
                  (int)dimension + 1, "");
    print_elements(machine, kind, view, dimension + 1,
                   position + (uint64_t)i * (uint64_t)view->strides[dimension]);
  }
  show(machine, "]");
}

static void show_list(Text *out, const char *label, const int64_t *numbers, unsigned count) {
  text_printf(out, " %s = [", label);
  for (unsigned i = 0; i < count; i++)
    text_printf(out, "%s%" PRId64, i ? ", " : "", numbers[i]);
  text_putc(out, ']');
}

static void run_print_memref(Machine *machine, const Instr *call) {
  View view = lowered_unranked_argument(machine, call);
  Text *out = observe_output(machine);
  if (out) {
    text_printf(out, "Unranked Memref base@ = 0x%" PRIx64 " rank = %u offset = %" PRId64,
                (uint64_t)view.base.bits, view.rank, view.offset);
    show_list(out, "sizes", view.sizes, view.rank);
    show_list(out, "strides", view.strides, view.rank);
    text_puts(out, " data = \n");
  }
  // The address and the layout are a pass's to choose.
  for (unsigned i = 0; i < view.rank; i++) {
    Cell size = cell_index(view.sizes[i]);
    observe_effect(machine, "a print", &(Value){&type_word, &size}, 1);
  }
  show(machine, view.rank ? "" : "[");
  print_elements(machine, call->variant, &view, 0, (uint64_t)view.offset);
  show(machine, view.rank ? "" : "]");
  print_text(machine, marks[MARK_NEWLINE]);
}

static Cell element_at(const View *view, const int64_t *indices, uint64_t size) {
  uint64_t position = (uint64_t)view->offset;
  for (unsigned i = 0; i < view->rank; i++)
    position += (uint64_t)indices[i] * (uint64_t)view->strides[i];
  return pointer_offset(view->base, (int64_t)(position * size));
}

// What memref.copy is lowered to when its views have gaps.
static void run_memref_copy(Machine *machine, const Instr *call) {
  if (call->operands->type->width != type_word.width)
    machine_stop(machine, STOP_UNSUPPORTED, "descriptors whose indices are not of 64 bits");
  uint64_t size = (uint64_t)machine_integer(machine, call->operands, "a size that is");
  View from = lowered_unranked_at(machine, operand(machine, call, 1));
  View to = lowered_unranked_at(machine, operand(machine, call, 2));
  machine_spend(machine, (uint64_t)view_element_count(&from));
  int64_t indices[MAX_RANK] = {0};
  for (bool more = view_element_count(&from) > 0; more;
       more = view_next_index(from.rank, from.sizes, indices)) {
    Cell read = element_at(&from, indices, size), written = element_at(&to, indices, size);
    memory_move(machine, &written, &read, size);
  }
}

#define MEMREF_ROWS(kind)                                                                          \
  {"@printMemref" #kind, run_print_memref, NULL, kind, SINCE(2)}, {                                \
    "@_mlir_ciface_printMemref" #kind, run_print_memref, NULL, kind, SINCE(2)                      \
  }

const OpDef runner_ops[] = {
    {"vector.print", run_vector_print, import_vector_print, 0, 0},
    {"@printI64(i)", run_print_number, NULL, SIGNED, 0},
    {"@printU64(i)", run_print_number, NULL, UNSIGNED, 0},
    {"@printF32(f)", run_print_number, NULL, SIGNED, 0},
    {"@printF64(f)", run_print_number, NULL, SIGNED, 0},
    {"@printF16(i)", run_print_half, NULL, REAL_F16, SINCE(2)},
    {"@printBF16(i)", run_print_half, NULL, REAL_BF16, SINCE(2)},
    {"@printNewline()", run_print_mark, NULL, MARK_NEWLINE, 0},
    {"@printComma()", run_print_mark, NULL, MARK_COMMA, 0},
    {"@printOpen()", run_print_mark, NULL, MARK_OPEN, 0},
    {"@printClose()", run_print_mark, NULL, MARK_CLOSE, 0},
    {"@memrefCopy(ipp)", run_memref_copy, NULL, 0, TRAIT_READS | TRAIT_WRITES | SINCE(2)},
    MEMREF_ROWS(I8),
    MEMREF_ROWS(I16),
    MEMREF_ROWS(I32),
    MEMREF_ROWS(I64),
    MEMREF_ROWS(Ind),
    MEMREF_ROWS(F16),
    MEMREF_ROWS(BF16),
    MEMREF_ROWS(F32),
    MEMREF_ROWS(F64),
    MEMREF_ROWS(C32),
    MEMREF_ROWS(C64),
    {0},
};
