// The LLVM dialect's allocations, addresses and accesses, and the intrinsics on memory.
#include "oracle/interp/memory.h"
#include "oracle/dialects/llvm/memory.h"
#include "oracle/interp/aliasing.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/elementwise.h"
#include "oracle/interp/environment.h"
#include "support/shim_llvm.h"

static bool has_lifetime_start(MlirOperation alloca) {
  for (MlirOpOperand use = mlirValueGetFirstUse(mlirOperationGetResult(alloca, 0));
       !mlirOpOperandIsNull(use); use = mlirOpOperandGetNextUse(use))
    if (ir_op_is(mlirOpOperandGetOwner(use), "llvm.intr.lifetime.start"))
      return true;
  return false;
}

static void import_alloca(Importer *importer, MlirOperation op, Instr *instr) {
  const Type *element = attribute_type(importer, op, "elem_type");
  instr->allocated = element;
  import_alignment(importer, op, instr);
  instr->immediate = instr->immediate ? instr->immediate : (int64_t)element->align;
  instr->flags = has_lifetime_start(op) ? STARTS_DORMANT : 0;
  if (element->kind == TYPE_UNSUPPORTED)
    import_refuse(importer, instr, "with this element type");
}

static void run_alloca(Machine *machine, const Instr *instr) {
  Bits count = machine_defined(machine, operand(machine, instr, 0), "a size that is");
  Cell pointer = memory_allocate(machine, OBJECT_STACK, instr->allocated,
                                 count > UINT64_MAX ? UINT64_MAX : (uint64_t)count,
                                 (uint64_t)instr->immediate, TAINT_UNDEF);
  if (instr->flags & STARTS_DORMANT) {
    memory_object(machine, pointer.object)->state = OBJECT_DORMANT;
    memory_object(machine, pointer.object)->outlives_calls = false;
  }
  *result(machine, instr, 0) = pointer;
}

static void import_gep(Importer *importer, MlirOperation op, Instr *instr) {
  IntegerList indices = attribute_integers(importer->arena, ir_attr(op, "rawConstantIndices"));
  GepStep *steps = ARENA_NEW(importer->arena, GepStep, indices.count);
  instr->data = steps;
  instr->immediate = indices.count;
  instr->flags = shim_llvm_gep_flags(op);
  const Type *type = attribute_type(importer, op, "elem_type");
  for (uint32_t i = 0; i < indices.count; i++) {
    int64_t index = indices.items[i];
    bool is_field = i > 0 && type->kind == TYPE_STRUCT;
    bool has_packed_lanes =
        i > 0 && type->kind == TYPE_VECTOR && type->width != type->element->stride * 8;
    if (type->kind == TYPE_UNSUPPORTED || has_packed_lanes ||
        (is_field ? (uint64_t)index >= type->count : i > 0 && type_is_scalar(type))) {
      import_refuse(importer, instr, "with this element type");
      return;
    }
    if (is_field) {
      steps[i] = (GepStep){false, (int64_t)type->fields[index].offset, 1};
      type = type->fields[index].type;
    } else {
      type = i > 0 ? type->element : type;
      steps[i] = (GepStep){index == INT32_MIN, index, (int64_t)type->stride};
    }
  }
}

// Whether moving `address` by `bytes` breaks what the flags promise.
static bool gep_step_breaks(const Machine *machine, uint32_t flags, const Cell *base, Bits address,
                            SignedBits bytes, unsigned width) {
  if (!flags || bytes == 0)
    return false;
  if (((flags & SHIM_GEP_NUW) && bytes < 0) || address + (Bits)bytes > bits_mask(width) ||
      bits_signed((Bits)bytes & bits_mask(width), width) != bytes)
    return true;
  if (!(flags & SHIM_GEP_INBOUNDS))
    return false;
  const Object *object = memory_object(machine, base->object);
  if (base->taint != TAINT_ADDRESS)
    return base->bits == 0;
  return object->state != OBJECT_UNAVAILABLE &&
         (address - object->address > object->size ||
          address + (Bits)bytes - object->address > object->size);
}

static const Cell *lane_of(const Machine *machine, const Register *value, uint32_t lane) {
  return machine_cells(machine, value) + (value->type->cells > 1 ? lane : 0);
}

static Cell gep_lane(const Machine *machine, const Instr *instr, uint32_t lane) {
  const GepStep *steps = instr->data;
  const Register *dynamic = instr->operands + 1;
  unsigned width = instr->results->type->width;
  Cell pointer = *lane_of(machine, instr->operands, lane);
  const Cell base = pointer;
  Taint taint = base.taint == TAINT_ADDRESS ? TAINT_NONE : base.taint;
  bool broken = false;
  for (int64_t i = 0; i < instr->immediate; i++) {
    int64_t index = steps[i].index;
    if (steps[i].is_dynamic) {
      const Cell *cell = lane_of(machine, dynamic, lane);
      SignedBits whole = bits_signed(cell->bits, dynamic++->type->width);
      index = (int64_t)whole;
      broken |= instr->flags && index != whole;
      taint = taint_join(taint, cell->taint);
    }
    SignedBits bytes = (SignedBits)index * steps[i].stride;
    broken |= gep_step_breaks(machine, instr->flags, &base, pointer.bits, bytes, width);
    pointer.bits = (pointer.bits + (Bits)bytes) & bits_mask(width);
  }
  pointer.origin = 0;
  if (taint == TAINT_NONE)
    return broken ? cell_poison(width) : pointer;
  // The target may still find the object by its address.
  bool may_be_poison = instr->flags && (!machine->is_target || taint == TAINT_UNDEF);
  return cell_smeared(pointer.bits, may_be_poison ? taint_join(taint, TAINT_DOUBTFUL) : taint,
                      width);
}

static void run_gep(Machine *machine, const Instr *instr) {
  for (uint32_t lane = 0; lane < instr->results->type->cells; lane++)
    result(machine, instr, 0)[lane] = gep_lane(machine, instr, lane);
}

static unsigned ordering_flags(int64_t ordering) {
  enum { MONOTONIC = 2, ACQUIRE = 4, RELEASE, BOTH, SEQUENTIAL };
  return (ordering >= MONOTONIC ? ORDER_ATOMIC : 0) |
         (ordering == ACQUIRE || ordering >= BOTH ? ORDER_ACQUIRE : 0) |
         (ordering >= RELEASE ? ORDER_RELEASE : 0) | (ordering == SEQUENTIAL ? ORDER_TOTAL : 0);
}

// data: the `syncscope`, if there is one.
static void import_ordering(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  bool is_exchange = instr->operand_count == 3;
  int64_t ordering = attribute_integer(op, is_exchange ? "success_ordering" : "ordering", 0);
  if (!ordering)
    return;
  unsigned flags = ordering_flags(ordering);
  if (is_exchange)
    flags |= ordering_flags(attribute_integer(op, "failure_ordering", 0)) |
             (attribute_is_set(op, "weak") ? 0 : ORDER_STRONG);
  flags &= instr->traits == TRAIT_READS    ? ~ORDER_RELEASE
           : instr->traits == TRAIT_STORES ? ~ORDER_ACQUIRE
                                           : ~0U;
  instr->flags |= IS_ATOMIC | flags << ORDER_SHIFT;
  instr->data = ir_attr(op, "syncscope").ptr;
}

static void import_access(Importer *importer, MlirOperation op, Instr *instr) {
  bool is_load = instr->traits == TRAIT_READS;
  const Type *type = is_load                         ? instr->results->type
                     : instr->traits == TRAIT_STORES ? instr->operands[0].type
                                                     : instr->operands[1].type;
  import_alignment(importer, op, instr);
  instr->immediate = instr->immediate ? instr->immediate : (int64_t)type->align;
  instr->flags = attribute_is_set(op, "volatile_") ? IS_VOLATILE : 0;
  import_ordering(importer, op, instr);
  ShimLoadPromises load = is_load ? shim_llvm_load_promises(op) : (ShimLoadPromises){0};
  if (load.is_in_invariant_group)
    import_refuse(importer, instr, "in an invariant group");
  contract_wrap(importer, instr,
                (Promises){contract_of_dereferenceable(importer, load.dereferenceable),
                           contract_aliasing(importer, shim_llvm_aliasing(op), load.is_invariant)});
}

// Volatile accesses are seen, and ordered atomic ones where another thread could see them.
// A slot's address is not: sroa may split the slot.
static void observe_access(Machine *machine, const Instr *instr, const Register *pointer,
                           Value value) {
  const Cell *address = machine_cells(machine, pointer);
  const Object *object = memory_object(machine, memory_provenance(machine, address));
  bool is_outside = object->kind == OBJECT_GLOBAL || object->kind == OBJECT_INPUT;
  if (!(instr->flags & IS_VOLATILE) &&
      !((instr->flags >> ORDER_SHIFT) && (is_outside || object->escaped)))
    return;
  if (!value.type->size)
    return;
  static const char *const kinds[2][3] = {
      {"an atomic load", "an atomic store", "an atomic update"},
      {"a volatile load", "a volatile store", "a volatile update"}};
  Value values[] = {value, {pointer->type, address}};
  environment_synchronize(
      machine, kinds[instr->flags & IS_VOLATILE][(instr->traits & TRAIT_MEMORY) - TRAIT_READS],
      values, 1 + is_outside, instr->flags >> ORDER_SHIFT, instr->data);
}

// LangRef lets a target put the spare bits of an i20 at either end, and on a big-endian one that
// moves every bit. `type` is null for an access to plain bytes.
static void require_settled_bits(Machine *machine, const Cell *pointer, uint64_t size,
                                 const Type *type, Access access) {
  if (!machine->program->layout->big_endian)
    return;
  Object *object = memory_object(machine, memory_provenance(machine, pointer));
  uint64_t start = pointer->bits - object->address, end = start + size;
  if (start < object->odd_end && end > object->odd_start && object->odd_type != type)
    machine_stop(machine, STOP_UNSUPPORTED,
                 "big-endian memory that holds an odd width is used as another type");
  if (!type || !(access & ACCESS_WRITE) || bytes_bit_count(type) % 8 == 0)
    return;
  object->odd_start = object->odd_type && object->odd_start < start ? object->odd_start : start;
  object->odd_end = object->odd_end > end ? object->odd_end : end;
  object->odd_type = type;
}

static Place access_place(Machine *machine, const Instr *instr, unsigned pointer, const Type *type,
                          Access access) {
  Place place = memory_access(machine, operand(machine, instr, pointer), type->size,
                              (uint64_t)instr->immediate,
                              (instr->flags & IS_ATOMIC) ? access | ACCESS_ATOMIC : access);
  require_settled_bits(machine, operand(machine, instr, pointer), type->size, type, access);
  return place;
}

// LangRef leaves a load of an odd width open, unless a store of that type wrote the bytes. Such a
// store leaves the spare bits unknown. All zeros read the same by any rule.
static bool was_stored_as_other_type(Place place, const Type *type) {
  unsigned used = bytes_bit_count(type) % 8;
  if (!used)
    return false;
  Cell last = bytes_at(place.bytes, place.offset + (place.bytes->big_endian ? 0 : type->size - 1));
  bool is_zero = true;
  for (uint64_t i = 0; i < type->size; i++)
    is_zero &= !place.bytes->data[place.offset + i];
  return !is_zero && (last.unknown | bits_mask(used)) != 0xff;
}

static void run_load(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  Cell *cells = result(machine, instr, 0);
  Place place = access_place(machine, instr, 0, type, ACCESS_READ);
  bytes_read(place.bytes, place.offset, type, cells);
  if (was_stored_as_other_type(place, type))
    for (uint32_t i = 0; i < type->cells; i++)
      cells[i] =
          cell_smeared(cells[i].bits, taint_join(cells[i].taint, TAINT_UNSPECIFIED), type->width);
  if (instr->flags)
    observe_access(machine, instr, instr->operands, (Value){type, cells});
  if (instr->flags & IS_VOLATILE)
    environment_read_device(machine, operand(machine, instr, 0), type, cells);
}

static void run_store(Machine *machine, const Instr *instr) {
  Place place = access_place(machine, instr, 1, instr->operands->type, ACCESS_WRITE);
  bytes_write(place.bytes, place.offset, instr->operands->type, operand(machine, instr, 0));
  if (instr->flags)
    observe_access(machine, instr, instr->operands + 1,
                   (Value){instr->operands->type, operand(machine, instr, 0)});
}

const Combiner llvm_atomic_updates[] = {
    {COMBINE_ASSIGN, 0},         {COMBINE_INTEGER, INT_ADD},    {COMBINE_INTEGER, INT_SUB},
    {COMBINE_INTEGER, INT_AND},  {COMBINE_INTEGER, INT_AND},    {COMBINE_INTEGER, INT_OR},
    {COMBINE_INTEGER, INT_XOR},  {COMBINE_INTEGER, INT_SMAX},   {COMBINE_INTEGER, INT_SMIN},
    {COMBINE_INTEGER, INT_UMAX}, {COMBINE_INTEGER, INT_UMIN},   {COMBINE_FLOAT, FLOAT_ADD},
    {COMBINE_FLOAT, FLOAT_SUB},  {COMBINE_FLOAT, FLOAT_MAXNUM}, {COMBINE_FLOAT, FLOAT_MINNUM}};

static void import_atomic_rmw(Importer *importer, MlirOperation op, Instr *instr) {
  instr->variant = (int)attribute_integer(op, "bin_op", 0);
  const Type *type = instr->results->type;
  if ((size_t)instr->variant >= COUNT_OF(llvm_atomic_updates) || type->cells != 1 ||
      (llvm_atomic_updates[instr->variant].domain == COMBINE_FLOAT && type->format == REAL_OTHER))
    import_refuse(importer, instr, "of this kind");
  else
    import_access(importer, op, instr);
}

static void run_atomic_rmw(Machine *machine, const Instr *instr) {
  const Type *type = instr->results->type;
  Place place = access_place(machine, instr, 0, type, ACCESS_READ | ACCESS_WRITE);
  Cell *old = result(machine, instr, 0), ones = cell_of(bits_mask(type->width));
  bytes_read(place.bytes, place.offset, type, old);
  Cell updated = combiner_apply(machine, llvm_atomic_updates[instr->variant], 0, type, old,
                                operand(machine, instr, 1));
  if (instr->variant == ATOMIC_NAND)
    updated = integer_binary(machine, INT_XOR, 0, type->width, &updated, &ones);
  bytes_write(place.bytes, place.offset, type, &updated);
  // Not its operand: LLVM respells an update whose outcome it knows.
  observe_access(machine, instr, instr->operands, (Value){type, &updated});
}

// A weak exchange may fail for no reason; here it never does.
static void run_compare_exchange(Machine *machine, const Instr *instr) {
  const Type *type = instr->operands[1].type;
  Place place = access_place(machine, instr, 0, type, ACCESS_READ | ACCESS_WRITE);
  Cell *pair = result(machine, instr, 0);
  bytes_read(place.bytes, place.offset, type, pair);
  pair[1] = integer_compare(machine, CMP_EQ, type->width, pair, operand(machine, instr, 1));
  if (machine_defined(machine, &pair[1], "a branch on"))
    bytes_write(place.bytes, place.offset, type, operand(machine, instr, 2));
  observe_access(machine, instr, instr->operands,
                 (Value){instr->operands[2].type, operand(machine, instr, 2)});
}

static void run_fence(Machine *machine, const Instr *instr) {
  environment_synchronize(machine, "a fence", NULL, 0, instr->flags >> ORDER_SHIFT, instr->data);
}

typedef struct {
  uint64_t align[2]; // of the two pointer operands
} Transfer;

static void import_transfer(Importer *importer, MlirOperation op, Instr *instr) {
  Transfer *transfer = ARENA_NEW(importer->arena, Transfer, 1);
  MlirAttribute promises = ir_attr(op, "arg_attrs");
  for (intptr_t i = 0;
       !mlirAttributeIsNull(promises) && i < 2 && i < mlirArrayAttrGetNumElements(promises); i++) {
    MlirAttribute align = mlirDictionaryAttrGetElementByName(mlirArrayAttrGetElement(promises, i),
                                                             ir_ref("llvm.align"));
    if (!mlirAttributeIsNull(align) && mlirAttributeIsAInteger(align))
      transfer->align[i] = (uint64_t)mlirIntegerAttrGetValueInt(align);
  }
  instr->data = transfer;
  instr->immediate = attribute_integer(op, "len", 0);
  instr->flags = attribute_is_set(op, "isVolatile") ? IS_VOLATILE : 0;
  import_promises(importer, op, instr);
}

// The inline forms hold their length in an attribute.
static uint64_t transfer_length(Machine *machine, const Instr *instr, const char *volatile_kind) {
  Bits length = instr->operand_count > 2
                    ? machine_defined(machine, operand(machine, instr, 2), "a length that is")
                    : (uint64_t)instr->immediate;
  Cell cell = cell_of(length > UINT64_MAX ? UINT64_MAX : length);
  if ((instr->flags & IS_VOLATILE) && length)
    observe_effect(machine, volatile_kind, &(Value){&type_word, &cell}, 1);
  return (uint64_t)cell.bits;
}

enum { MAY_OVERLAP, MUST_NOT_OVERLAP };

static void run_copy(Machine *machine, const Instr *instr) {
  const Transfer *transfer = instr->data;
  uint64_t length = transfer_length(machine, instr, "a volatile copy");
  memory_copy(machine, operand(machine, instr, 0), transfer->align[0], operand(machine, instr, 1),
              transfer->align[1], length, instr->variant == MAY_OVERLAP);
  require_settled_bits(machine, operand(machine, instr, 1), length, NULL, ACCESS_READ);
}

static void run_fill(Machine *machine, const Instr *instr) {
  memory_fill(machine, operand(machine, instr, 0), ((const Transfer *)instr->data)->align[0],
              operand(machine, instr, 1), transfer_length(machine, instr, "a volatile fill"));
}

// Null when the marker is on poison, where it does nothing.
static Object *marked_object(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 0);
  if (pointer->taint == TAINT_POISON)
    return NULL;
  Object *object = memory_object(machine, memory_require_object(machine, pointer));
  if (object->kind != OBJECT_STACK || object->state == OBJECT_DEAD ||
      pointer->bits != object->address)
    machine_stop(machine, STOP_UNSUPPORTED, "a lifetime marker that is not on a whole stack slot");
  return object;
}

// Poison from an earlier life stays in doubt, since a pass that drops the marker would keep it.
static void run_lifetime_start(Machine *machine, const Instr *instr) {
  Object *object = marked_object(machine, instr);
  if (!object)
    return;
  object->state = OBJECT_LIVE;
  aliasing_forget(machine, object);
  machine_spend(machine, object->size / 8);
  for (uint64_t i = 0; i < object->size; i++) {
    Cell byte =
        cell_unknown(object->bytes.taint[i] >= TAINT_DOUBTFUL ? TAINT_DOUBTFUL : TAINT_UNDEF, 8);
    bytes_fill(&object->bytes, i, 1, &byte);
  }
}

static void run_lifetime_end(Machine *machine, const Instr *instr) {
  Object *object = marked_object(machine, instr);
  if (object)
    object->state = OBJECT_DORMANT;
}

static void import_size(Importer *importer, MlirOperation op, Instr *instr) {
  (void)importer;
  instr->immediate = attribute_integer(op, "size", -1);
}

// An object keeps only its latest invariant range; forgetting one merely misses some UB.
static void run_invariant_start(Machine *machine, const Instr *instr) {
  const Cell *pointer = operand(machine, instr, 0);
  Object *object = memory_object(machine, memory_require_object(machine, pointer));
  object->invariant_offset = (uint64_t)pointer->bits - object->address;
  object->invariant_size = instr->immediate < 0 ? object->size : (uint64_t)instr->immediate;
  machine_fill_results(machine, instr, TAINT_UNSPECIFIED);
}

static void run_invariant_end(Machine *machine, const Instr *instr) {
  memory_object(machine, memory_require_object(machine, operand(machine, instr, 1)))
      ->invariant_size = 0;
}

enum { UPDATES = TRAIT_READS | TRAIT_WRITES };

const OpDef llvm_memory_ops[] = {
    {"llvm.alloca", run_alloca, import_alloca, 0, TRAIT_STACK},
    {"llvm.getelementptr", run_gep, import_gep, 0, 0},
    {"llvm.load", run_load, import_access, 0, TRAIT_READS},
    {"llvm.store", run_store, import_access, 0, TRAIT_STORES},
    {"llvm.atomicrmw", run_atomic_rmw, import_atomic_rmw, 0, UPDATES},
    {"llvm.cmpxchg", run_compare_exchange, import_access, 0, UPDATES},
    {"llvm.fence", run_fence, import_ordering, 0, 0},
    {"llvm.intr.memcpy", run_copy, import_transfer, MUST_NOT_OVERLAP, UPDATES},
    {"llvm.intr.memcpy.inline", run_copy, import_transfer, MUST_NOT_OVERLAP, UPDATES},
    {"llvm.intr.memmove", run_copy, import_transfer, MAY_OVERLAP, UPDATES},
    {"llvm.intr.memset", run_fill, import_transfer, 0, TRAIT_WRITES},
    {"llvm.intr.memset.inline", run_fill, import_transfer, 0, TRAIT_WRITES},
    {"llvm.intr.lifetime.start", run_lifetime_start, NULL, 0, 0},
    {"llvm.intr.lifetime.end", run_lifetime_end, NULL, 0, 0},
    {"llvm.intr.invariant.start", run_invariant_start, import_size, 0, 0},
    {"llvm.intr.invariant.end", run_invariant_end, NULL, 0, 0},
    {"llvm.intr.launder.invariant.group", run_identity, NULL, 0, 0},
    {"llvm.intr.strip.invariant.group", run_identity, NULL, 0, 0},
    {"llvm.intr.threadlocal.address", run_identity, NULL, 0, 0},
    {"llvm.intr.stacksave", run_stack_save, NULL, 0, 0},
    {"llvm.intr.stackrestore", run_stack_restore, NULL, 0, 0},
    {"llvm.intr.prefetch", run_nothing, NULL, 0, TRAIT_INERT},
    {0},
};
