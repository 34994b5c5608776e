// HLFIR's intrinsic functions, each run as the call of flang's runtime that it is lowered to.
#include "oracle/dialects/hlfir/entity.h"
#include "oracle/interp/elementwise.h"

// A letter stands for each argument of the call:
//   r        where the result's descriptor goes
//   z        where a complex result goes
//   0 to 3   the descriptor of that group of operands, or null
//   A to D   the number in that group, or 1; a to d: or 0
//   x y X Y  the address of string 0 and 1, and their lengths
//   k        the KIND of the result
//   _        an argument that the oracle does not read
// The oracle's runtime takes the elements' type from the descriptor, not from the function's name.
typedef struct {
  const char *function, *arguments;
  const char *with_dimension, *its_arguments; // for a reduction whose group 1 is there
  const char *on_complex, *those_arguments;   // for a scalar result of that type
  bool rounds;                                // the order of its float arithmetic is open
} Intrinsic;

#define REDUCTION(name) name "Real8", "0___2", name "Dim", "r0B__2"
#define ARITHMETIC(name) {REDUCTION(name), "Cpp" name "Complex8", "z0___2", true}
#define LOCATION(name) {name "Real8", "r0k__2d", name "Dim", "r0kB__2d", .rounds = false}
#define TRUTH(name) {name, "0", name "Dim", "r0Bk", .rounds = false}

// clang-format off
#define INTRINSICS(X) \
  X(sum, ARITHMETIC("Sum")) \
  X(product, ARITHMETIC("Product")) \
  X(maxval, {REDUCTION("Maxval"), .rounds = false}) \
  X(minval, {REDUCTION("Minval"), .rounds = false}) \
  X(maxloc, LOCATION("Maxloc")) \
  X(minloc, LOCATION("Minloc")) \
  X(all, TRUTH("All")) \
  X(any, TRUTH("Any")) \
  X(count, TRUTH("Count")) \
  X(dot_product, {"DotProductReal8", "01", NULL, NULL, "CppDotProductComplex8", "z01", true}) \
  X(matmul, {"MatmulReal8Real8", "r01", .rounds = true}) \
  X(matmul_transpose, {"MatmulTransposeReal8Real8", "r01", .rounds = true}) \
  X(transpose, {"Transpose", "r0", .rounds = false}) \
  X(cshift, {"Cshift", "r01C", .rounds = false}) \
  X(eoshift, {"Eoshift", "r012D", .rounds = false}) \
  X(reshape, {"Reshape", "r0123", .rounds = false}) \
  X(char_trim, {"Trim", "r0", .rounds = false}) \
  X(index, {"Index1", "yYxXc", .rounds = false}) \
  X(cmpchar, {"CharacterCompareScalar1", "xyXY", .rounds = false})
// clang-format on
#define NUMBER(name, ...) INTRINSIC_##name,
#define DESCRIPTION(name, ...) __VA_ARGS__,
enum { INTRINSICS(NUMBER) };
static const Intrinsic intrinsics[] = {INTRINSICS(DESCRIPTION)};

enum { MAX_ARGUMENTS = 8, DESCRIPTOR_WORDS = 64 };

typedef struct {
  const OpDef *row;
  const char *arguments;
} Call;

// immediate: the predicate of a comparison.
static void import_intrinsic(Importer *importer, MlirOperation op, Instr *instr) {
  const Intrinsic *intrinsic = &intrinsics[instr->variant];
  Entities *it = entities_import(importer, op, instr);
  if (!it)
    return;
  const char *name = intrinsic->function;
  Call call = {.arguments = intrinsic->arguments};
  if (intrinsic->on_complex && mlirTypeIsAComplex(instr->results->type->source)) {
    name = intrinsic->on_complex;
    call.arguments = intrinsic->those_arguments;
  } else if (intrinsic->with_dimension && it->groups[1]) {
    name = intrinsic->with_dimension;
    call.arguments = intrinsic->its_arguments;
  }
  call.row = dialect_find_function(importer->types->dialects,
                                   arena_printf(importer->arena, "_FortranA%s", name));
  it->details = arena_copy(importer->arena, &call, sizeof call);
  instr->immediate = attribute_integer(op, "predicate", 0);
  if (intrinsic->rounds)
    import_float(importer, op, instr);
}

static Cell descriptor_slot(Machine *machine) {
  return memory_allocate(machine, OBJECT_STACK, &type_word, DESCRIPTOR_WORDS, 8, TAINT_UNDEF);
}

static Cell descriptor_of(Machine *machine, const Entity *entity) {
  Box box = entity ? entity_peek(machine, entity) : (Box){0};
  if (!box.taint && (box.is_absent || (box_is_null(&box) && box_element_count(&box))))
    return cell_of(0);
  Cell slot = descriptor_slot(machine);
  box_store(machine, &slot, &box);
  return slot;
}

static Cell string_part(Machine *machine, const Entity *string, bool wants_length) {
  Box box = entity_box(machine, string);
  if (box_element(&box).bytes != 1)
    machine_stop(machine, STOP_UNSUPPORTED, "this intrinsic on wide characters");
  return wants_length ? cell_index(box.element_size) : box.base;
}

static Cell make_argument(Machine *machine, const Entities *it, char letter) {
  if (letter == 'r' || letter == 'z')
    return descriptor_slot(machine);
  if (letter == 'k' || letter == '_')
    return cell_of(it->results->stated.unit->stride);
  if (strchr("0123", letter))
    return descriptor_of(machine, it->groups[letter - '0']);
  if (strchr("xyXY", letter))
    return string_part(machine, it->groups[letter == 'y' || letter == 'Y'], letter < 'a');
  const Entity *number = it->groups[letter - (letter < 'a' ? 'A' : 'a')];
  return cell_index(number ? machine_integer(machine, number->value, "an intrinsic of")
                           : letter < 'a');
}

// Multiplying by one changes nothing, until the run leaves inexact arithmetic unspecified.
static void mark_inexact(Machine *machine, const Type *type, Cell *number) {
  Cell one = cell_of(real_encode(1, type->format));
  *number = floating_apply(machine, FLOAT_MUL, FAST_INEXACT, type->format,
                           (const Cell *[]){number, &one});
}

static void take_array(Machine *machine, const Instr *instr, const Cell *descriptor, bool rounds) {
  const Entity *entity = entities_of(instr)->results;
  Box box = box_load(machine, descriptor);
  for (int64_t i = 0, count = rounds ? box_element_count(&box) : 0; i < count; i++) {
    Cell pointer = box_element_at(&box, i), number;
    memory_load(machine, &pointer, entity->stated.unit, 0, &number);
    mark_inexact(machine, entity->stated.unit, &number);
    memory_store(machine, &pointer, entity->stated.unit, 0, &number);
  }
  entity_set(machine, entity, box);
  if (entity->form == ENTITY_VALUE)
    memory_release(machine, &box.base);
}

static void run_intrinsic(Machine *machine, const Instr *instr) {
  static const Type pointer = {.kind = TYPE_POINTER, .width = 64, .cells = 1};
  const Entities *it = instr->data;
  const Call *plan = it->details;
  size_t mark = machine->stack_objects.count;
  Cell *cells = machine_scratch(machine, MAX_ARGUMENTS + 1);
  machine->stack_top += MAX_ARGUMENTS + 1;
  uint32_t first = (uint32_t)(cells - machine->frame);
  Register arguments[MAX_ARGUMENTS], order = {first + MAX_ARGUMENTS, &type_word};
  bool compares = instr->variant == INTRINSIC_cmpchar;
  Instr call = {.operands = arguments,
                .results = compares ? &order : instr->results,
                .result_count = 1,
                .variant = plan->row->variant};
  for (const char *letter = plan->arguments; *letter; letter++, call.operand_count++) {
    cells[call.operand_count] = make_argument(machine, it, *letter);
    arguments[call.operand_count] =
        (Register){first + call.operand_count, strchr("rz0123xy", *letter) ? &pointer : &type_word};
  }
  plan->row->run(machine, &call);
  bool rounds = intrinsics[instr->variant].rounds && it->results->stated.unit->format;
  if (*plan->arguments == 'r')
    take_array(machine, instr, cells, rounds);
  else if (*plan->arguments == 'z')
    memory_load(machine, cells, instr->results->type, 0, result(machine, instr, 0));
  else if (rounds)
    mark_inexact(machine, instr->results->type, result(machine, instr, 0));
  else if (compares)
    *result(machine, instr, 0) = integer_compare(machine, (IntegerPredicate)instr->immediate, 64,
                                                 machine_cells(machine, &order), &(Cell){0});
  machine->stack_top = cells;
  memory_pop_stack(machine, mark);
}

#define ROW(name, ...) HLFIR(#name, run_intrinsic, import_intrinsic, INTRINSIC_##name, TRAIT_READS),
const OpDef hlfir_intrinsics_ops[] = {INTRINSICS(ROW){0}};
