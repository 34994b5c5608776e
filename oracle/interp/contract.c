#include "oracle/interp/contract.h"

#include "oracle/interp/call.h"
#include "oracle/interp/harmless.h"
#include "oracle/interp/loan.h"
#include "oracle/interp/memory.h"

static const Keyword *find_keyword(const Keyword *keywords, MlirStringRef name) {
  while (keywords->word && !ir_ref_is(name, keywords->word))
    keywords++;
  return keywords->word ? keywords : NULL;
}

// False when the attribute is not one that the oracle knows.
static bool read_parameter_attribute(Importer *importer, MlirStringRef name, MlirAttribute value,
                                     Parameter *parameter) {
  enum { ALIGN = 1 << 20, SIZE = 1 << 21, POINTEE = 1 << 22, DISTINCT = 1 << 23, COPY = 1 << 24 };
  static const Keyword keywords[] = {{"llvm.noundef", PARAMETER_DEFINED},
                                     {"llvm.align", ALIGN},
                                     {"llvm.nonnull", PARAMETER_NON_NULL},
                                     {"llvm.dereferenceable", SIZE | PARAMETER_DEFINED},
                                     {"llvm.dereferenceable_or_null", SIZE | PARAMETER_OR_NULL},
                                     {"llvm.range", PARAMETER_RANGE},
                                     {"llvm.returned", PARAMETER_RETURNED},
                                     {"llvm.readonly", PARAMETER_NO_WRITE},
                                     {"llvm.writeonly", PARAMETER_NO_READ},
                                     {"llvm.readnone", PARAMETER_NO_READ | PARAMETER_NO_WRITE},
                                     {"llvm.nocapture", PARAMETER_NO_CAPTURE},
                                     {"llvm.nofree", PARAMETER_NO_FREE},
                                     {"llvm.noalias", PARAMETER_NO_ALIAS | DISTINCT},
                                     {"llvm.sret", POINTEE | DISTINCT},
                                     {"llvm.byval", POINTEE | COPY},
                                     {"llvm.byref", POINTEE},
                                     {"llvm.elementtype", POINTEE},
                                     {0}};
  const Keyword *keyword = find_keyword(keywords, name);
  if (!keyword)
    return harmless_attribute(NULL, name);
  uint32_t meaning = keyword->value;
  if ((meaning & (ALIGN | SIZE)) ? !mlirAttributeIsAInteger(value)
                                 : (meaning & POINTEE) && !mlirAttributeIsAType(value))
    return false;
  if (meaning & ALIGN)
    parameter->align = shim_scalar_bits(value).low;
  if ((meaning & SIZE) && shim_scalar_bits(value).low > parameter->size)
    parameter->size = shim_scalar_bits(value).low;
  if (parameter->size > importer->program->largest_promise)
    importer->program->largest_promise = parameter->size;
  if (meaning & POINTEE)
    parameter->pointee = type_import(importer->types, mlirTypeAttrGetValue(value));
  if (meaning & PARAMETER_RANGE) {
    ShimBits low, high;
    if (!shim_llvm_range(value, &low, &high))
      return false;
    parameter->low = (Bits)low.high << 64 | low.low;
    parameter->high = (Bits)high.high << 64 | high.low;
  }
  parameter->promises |= meaning % ALIGN;
  parameter->distinct |= (meaning & DISTINCT) != 0;
  parameter->by_value |= (meaning & COPY) != 0;
  return true;
}

static Parameter import_parameter(Importer *importer, MlirAttribute dictionary,
                                  const char **unknown) {
  Parameter parameter = {0};
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(dictionary); i++) {
    MlirNamedAttribute entry = mlirDictionaryAttrGetElement(dictionary, i);
    MlirStringRef name = mlirIdentifierStr(entry.name);
    if (!read_parameter_attribute(importer, name, entry.attribute, &parameter))
      *unknown = name.data;
  }
  if (mlirDictionaryAttrGetElementByName(dictionary, ir_ref("llvm.dereferenceable")).ptr)
    parameter.promises &= ~PARAMETER_OR_NULL;
  return parameter;
}

// LLVM's function attributes that MLIR has no name for: a string, or a key and a value.
static unsigned import_passthrough(MlirAttribute list, const char **unknown) {
  static const Keyword keywords[] = {{"noreturn", NEVER_RETURNS},    {"nofree", NEVER_FREES},
                                     {"nounwind", NEVER_UNWINDS},    {"willreturn", NEVER_STAYS},
                                     {"speculatable", NEVER_FAULTS}, {0}};
  unsigned never = 0;
  for (intptr_t i = 0; list.ptr && i < mlirArrayAttrGetNumElements(list); i++) {
    MlirAttribute key = mlirArrayAttrGetElement(list, i);
    if (mlirAttributeIsAArray(key) && mlirArrayAttrGetNumElements(key))
      key = mlirArrayAttrGetElement(key, 0);
    MlirStringRef name = mlirAttributeIsAString(key) ? mlirStringAttrGetValue(key) : ir_ref("?");
    const Keyword *keyword = find_keyword(keywords, name);
    if (keyword)
      never |= keyword->value;
    else if (!harmless_passthrough(name))
      *unknown = name.data;
  }
  return never;
}

static unsigned import_effects(MlirOperation op, const char **unknown) {
  unsigned never = import_passthrough(ir_attr(op, "passthrough"), unknown) |
                   (attribute_is_set(op, "no_unwind") ? NEVER_UNWINDS : 0) |
                   (attribute_is_set(op, "will_return") ? NEVER_STAYS : 0) |
                   (attribute_is_set(op, "noreturn") ? NEVER_RETURNS : 0);
  MlirAttribute stated = ir_attr(op, "memory_effects");
  if (mlirAttributeIsNull(stated))
    return never;
  ShimMemoryEffects effects = shim_llvm_memory_effects(stated);
  return never | (NEVER_ACCESSES & ~(effects.argument << ARGUMENT_SHIFT) &
                  ~(effects.other << OTHER_SHIFT) & ~(effects.inaccessible << INACCESSIBLE_SHIFT));
}

Contract *contract_import(Importer *importer, MlirOperation op, const char **unknown) {
  MlirAttribute arguments = ir_attr(op, "arg_attrs"), results = ir_attr(op, "res_attrs");
  unsigned never = string_starts_with(ir_op_name(op), "llvm.") ? import_effects(op, unknown)
                   : attribute_present(op, "llvm.readnone")    ? NEVER_ACCESSES
                                                               : 0;
  if (!arguments.ptr && !results.ptr && !never)
    return NULL;
  Contract *contract = ARENA_NEW(importer->arena, Contract, 1);
  contract->never = never;
  contract->parameter_count = arguments.ptr ? (uint32_t)mlirArrayAttrGetNumElements(arguments) : 0;
  Parameter *parameters = ARENA_NEW(importer->arena, Parameter, contract->parameter_count);
  for (uint32_t i = 0; i < contract->parameter_count; i++)
    parameters[i] = import_parameter(importer, mlirArrayAttrGetElement(arguments, i), unknown);
  contract->parameters = contract->parameter_count ? parameters : NULL;
  for (intptr_t i = results.ptr ? mlirArrayAttrGetNumElements(results) : 0; i-- > 0;)
    contract->result = import_parameter(importer, mlirArrayAttrGetElement(results, i), unknown);
  return contract;
}

void contract_import_function(Importer *importer, MlirOperation op, Function *function) {
  const char *unknown = NULL;
  function->contract = contract_import(importer, op, &unknown);
  function->parameters = function->contract ? function->contract->parameters : NULL;
  if (unknown && !function->row)
    function->refusal = unknown;
}

const Contract *contract_of_dereferenceable(Importer *importer, MlirAttribute dereferenceable) {
  if (mlirAttributeIsNull(dereferenceable))
    return NULL;
  Contract *contract = ARENA_NEW(importer->arena, Contract, 1);
  bool may_be_null;
  contract->result.size = shim_llvm_dereferenceable(dereferenceable, &may_be_null);
  contract->result.promises = may_be_null ? PARAMETER_OR_NULL : PARAMETER_DEFINED;
  return contract;
}

const Metadata *contract_aliasing(Importer *importer, ShimAliasing stated, bool is_invariant) {
  if (!stated.tbaa.ptr && !stated.alias_scopes.ptr && !stated.noalias_scopes.ptr && !is_invariant)
    return NULL;
  Metadata aliasing = {.scopes = stated.alias_scopes, .others = stated.noalias_scopes};
  if (stated.tbaa.ptr && mlirArrayAttrGetNumElements(stated.tbaa) == 1)
    aliasing.tbaa = mlirArrayAttrGetElement(stated.tbaa, 0);
  aliasing.is_invariant =
      is_invariant || (aliasing.tbaa.ptr && shim_llvm_tbaa_tag(aliasing.tbaa).is_constant);
  importer->program->has_invariant_loads |= aliasing.is_invariant;
  bool is_empty = !aliasing.tbaa.ptr && !aliasing.scopes.ptr && !aliasing.others.ptr;
  return is_empty && !is_invariant ? NULL : arena_copy(importer->arena, &aliasing, sizeof aliasing);
}

static bool is_call(const Instr *instr) {
  return instr->run == run_call || instr->run == run_indirect_call;
}

// A call sees to its contract itself, since that is joined with its callee's.
static void run_promising(Machine *machine, const Instr *instr) {
  const Instr *plain = &instr->wrapping->plain;
  const Promises *promises = &instr->wrapping->promises;
  const Contract *contract = is_call(plain) ? NULL : promises->contract;
  for (uint32_t i = 0; contract && i < contract->parameter_count && i < instr->operand_count; i++) {
    Cell copy = *operand(machine, instr, i);
    if (instr->operands[i].type->cells == 1)
      parameter_apply(machine, &contract->parameters[i], instr->operands[i].type, &copy,
                      "a noundef argument that is");
  }
  Scope scope;
  if (promises->aliasing)
    scope_open(machine, &scope, 0, promises->aliasing);
  plain->run(machine, plain);
  if (promises->aliasing)
    scope_close(machine, &scope);
  if (contract && instr->result_count)
    parameter_apply(machine, &contract->result, instr->results->type, result(machine, instr, 0),
                    "a noundef result that is");
}

void contract_wrap(Importer *importer, Instr *instr, Promises promises) {
  if (!instr->row || (!promises.contract && !promises.aliasing))
    return;
  Wrapping *wrapping = ARENA_NEW(importer->arena, Wrapping, 1);
  instr->wrapping = wrapping;
  *wrapping = (Wrapping){*instr, promises};
  if (promises.aliasing || !is_call(instr))
    instr->run = run_promising;
}

void import_promises(Importer *importer, MlirOperation op, Instr *instr) {
  const char *unknown = NULL;
  Promises promises = {contract_import(importer, op, &unknown),
                       contract_aliasing(importer, shim_llvm_aliasing(op), false)};
  if (unknown)
    import_refuse(importer, instr, "with the attribute %s", unknown);
  contract_wrap(importer, instr, promises);
}

const Parameter *contract_parameter(const Contract *contract, uint32_t index) {
  static const Parameter none;
  return contract && index < contract->parameter_count ? &contract->parameters[index] : &none;
}

static bool rules_out_null(const Parameter *parameter) {
  return parameter->size &&
         (parameter->promises & (PARAMETER_OR_NULL | PARAMETER_NON_NULL)) != PARAMETER_OR_NULL;
}

static Parameter join_parameters(const Parameter *a, const Parameter *b) {
  Parameter both = (a->promises & PARAMETER_RANGE) ? *a : *b;
  both.promises = a->promises | b->promises;
  if (rules_out_null(a) || rules_out_null(b))
    both.promises &= ~PARAMETER_OR_NULL;
  both.by_value = a->by_value || b->by_value;
  both.align = a->align > b->align ? a->align : b->align;
  both.size = a->size > b->size ? a->size : b->size;
  both.pointee = b->pointee ? b->pointee : a->pointee;
  return both;
}

const Contract *contract_join(Machine *machine, const Contract *call, const Contract *callee) {
  if (!call || !callee)
    return call ? call : callee;
  uint32_t count = call->parameter_count > callee->parameter_count ? call->parameter_count
                                                                   : callee->parameter_count;
  Contract *both = machine_push(machine, sizeof *both);
  Parameter *parameters = machine_push(machine, count * sizeof *parameters);
  for (uint32_t i = 0; i < count; i++)
    parameters[i] = join_parameters(contract_parameter(call, i), contract_parameter(callee, i));
  *both = (Contract){parameters, count, join_parameters(&call->result, &callee->result),
                     call->never | callee->never};
  return both;
}

bool parameter_in_range(const Parameter *parameter, unsigned width, Bits bits) {
  return ((bits - parameter->low) & bits_mask(width)) <
         ((parameter->high - parameter->low) & bits_mask(width));
}

void parameter_fit_range(const Parameter *parameter, const Type *type, Cell *cells) {
  Bits mask = bits_mask(type->width), span = (parameter->high - parameter->low) & mask;
  for (uint32_t i = 0; (parameter->promises & PARAMETER_RANGE) && span && i < type->cells; i++)
    if (!parameter_in_range(parameter, type->width, cells[i].bits))
      cells[i].bits = (parameter->low + cells[i].bits % span) & mask;
}

static bool is_null(const Cell *cell) {
  return !cell->taint && !cell->bits;
}

// What breaks these is poison. Of a value that is not known exactly, they are taken to hold.
static bool lane_fits(const Machine *machine, const Parameter *parameter, const Type *lane,
                      const Cell *cell) {
  if (lane->kind == TYPE_INTEGER)
    return cell->taint || !(parameter->promises & PARAMETER_RANGE) ||
           parameter_in_range(parameter, lane->width, cell->bits);
  if (lane->kind != TYPE_POINTER)
    return true;
  if (is_null(cell))
    return !(parameter->promises & PARAMETER_NON_NULL);
  const Object *object = memory_object(machine, cell->object);
  if (cell->taint == TAINT_ADDRESS && object->kind != OBJECT_FUNCTION)
    return memory_is_aligned(object, (uint64_t)cell->bits - object->address, parameter->align);
  return cell->taint || !parameter->align || cell->bits % parameter->align == 0;
}

static bool is_dereferenceable(const Machine *machine, const Parameter *parameter, const Type *type,
                               const Cell *cell) {
  if (!parameter->size || type->kind != TYPE_POINTER)
    return true;
  if (cell->taint != TAINT_ADDRESS)
    return cell->taint || (is_null(cell) && !rules_out_null(parameter));
  const Object *object = memory_object(machine, cell->object);
  uint64_t offset = (uint64_t)cell->bits - object->address;
  return object->state == OBJECT_UNAVAILABLE || object->kind == OBJECT_FUNCTION ||
         (object->state != OBJECT_DEAD && offset <= object->size &&
          parameter->size <= object->size - offset);
}

// Null for an aggregate or a memref.
static const Type *lane_type(const Type *type) {
  return type->kind == TYPE_VECTOR ? type->element : type_is_scalar(type) ? type : NULL;
}

bool parameter_admits(const Machine *machine, const Parameter *parameter, const Type *type,
                      const Cell *cells) {
  for (uint32_t i = 0; lane_type(type) && i < type->cells; i++)
    if (!lane_fits(machine, parameter, lane_type(type), &cells[i]))
      return false;
  return is_dereferenceable(machine, parameter, type, cells);
}

void parameter_apply(Machine *machine, const Parameter *parameter, const Type *type, Cell *cells,
                     const char *use) {
  bool may_poison = parameter->promises & (PARAMETER_RANGE | PARAMETER_NON_NULL);
  for (uint32_t i = 0; (may_poison || parameter->align) && lane_type(type) && i < type->cells;
       i++) {
    if (!lane_fits(machine, parameter, lane_type(type), &cells[i])) {
      machine_since(machine, 2);
      cells[i] = cell_poison(type->width);
    } else if (may_poison && cells[i].taint > TAINT_ADDRESS && !machine->is_target) {
      cells[i] =
          cell_smeared(cells[i].bits, taint_join(cells[i].taint, TAINT_DOUBTFUL), type->width);
    }
  }
  for (uint32_t i = 0; (parameter->promises & PARAMETER_DEFINED) && i < type->cells; i++)
    if (cells[i].taint == TAINT_UNDEF || cells[i].taint >= TAINT_DOUBTFUL)
      machine_guess(machine, cells[i].taint, use);
  if (!is_dereferenceable(machine, parameter, type, cells)) {
    machine_since(machine, 2);
    machine_stop(machine, STOP_UB, "a pointer that is not as dereferenceable as it promises");
  }
}
