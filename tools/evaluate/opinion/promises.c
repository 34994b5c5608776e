#include "tools/evaluate/opinion/promises.h"

#include "support/hash.h"
#include "support/ir.h"

#include <mlir-c/Dialect/LLVM.h>

// A program has each kind or not, so that one false promise does not hide all others.
typedef enum {
  KIND_POINTERS,
  KIND_NUMBERS,
  KIND_EFFECTS,
  KIND_CALLS, // that stay, so that LLVM infers attributes
  KIND_TBAA,
  KIND_SCOPES,
  KIND_INVARIANT,
  KIND_BUNDLES,
  KIND_COUNT,
} Kind;

typedef struct {
  MlirContext context;
  Rng rng;
  bool has[KIND_COUNT];
  Arena arena;
} Scatter;

#define PICK(scatter, list) (list)[rng_below(&(scatter)->rng, COUNT_OF(list))]

static bool one_in(Scatter *scatter, Kind kind, unsigned count) {
  return scatter->has[kind] && rng_below(&scatter->rng, count) == 0;
}

static MlirAttribute parse(const Scatter *scatter, const char *text) {
  MlirAttribute attribute = mlirAttributeParseGet(scatter->context, ir_ref(text));
  if (mlirAttributeIsNull(attribute))
    die_internal("a bad attribute: %s", text);
  return attribute;
}

static void set(const Scatter *scatter, MlirOperation op, const char *name, const char *value) {
  mlirOperationSetAttributeByName(op, ir_ref(name), parse(scatter, value));
}

// The text of a dictionary.
static const char *value_promises(Scatter *scatter, MlirType type, bool is_result) {
  static const char *const of_pointers[] = {"{llvm.nonnull, llvm.noundef}",
                                            "{llvm.nonnull}",
                                            "{llvm.align = 8 : i64}",
                                            "{llvm.dereferenceable = 4 : i64}",
                                            "{llvm.dereferenceable_or_null = 16 : i64}",
                                            "{llvm.noalias}"};
  static const char *const of_parameters[] = {"{llvm.noalias}",
                                              "{llvm.nocapture}",
                                              "{llvm.readonly}",
                                              "{llvm.writeonly}",
                                              "{llvm.nofree}",
                                              "{llvm.nocapture, llvm.readonly}",
                                              "{llvm.readnone}",
                                              "{llvm.nocapture, llvm.writeonly}",
                                              "{llvm.noalias, llvm.nocapture}"};
  static const char *const bounds[] = {"0, 8", "1, 100", "-4, 5", "1, 0"};
  if (mlirTypeIsALLVMPointerType(type) && one_in(scatter, KIND_POINTERS, 2))
    return is_result || rng_below(&scatter->rng, 3) == 0 ? PICK(scatter, of_pointers)
                                                         : PICK(scatter, of_parameters);
  if (!mlirTypeIsAInteger(type) || !one_in(scatter, KIND_NUMBERS, 3))
    return "{}";
  unsigned width = mlirIntegerTypeGetWidth(type);
  return width < 8 || rng_below(&scatter->rng, 3) == 0
             ? "{llvm.noundef}"
             : arena_printf(&scatter->arena, "{llvm.range = #llvm.constant_range<i%u, %s>}", width,
                            PICK(scatter, bounds));
}

// Keeps what the generator stated.
static void promise_of_signature(Scatter *scatter, MlirOperation function) {
  MlirType type = mlirTypeAttrGetValue(ir_attr(function, "function_type"));
  MlirAttribute stated = ir_attr(function, "arg_attrs");
  intptr_t count = mlirLLVMFunctionTypeGetNumInputs(type);
  MlirAttribute *all = ARENA_NEW(&scatter->arena, MlirAttribute, count);
  for (intptr_t i = 0; i < count; i++) {
    MlirAttribute added =
        parse(scatter, value_promises(scatter, mlirLLVMFunctionTypeGetInput(type, i), false));
    MlirAttribute old = stated.ptr ? mlirArrayAttrGetElement(stated, i) : parse(scatter, "{}");
    intptr_t kept = mlirDictionaryAttrGetNumElements(old), total = 0;
    intptr_t most = kept + mlirDictionaryAttrGetNumElements(added);
    MlirNamedAttribute *entries = ARENA_NEW(&scatter->arena, MlirNamedAttribute, most);
    for (intptr_t j = 0; j < most; j++) {
      entries[total] =
          mlirDictionaryAttrGetElement(j < kept ? old : added, j < kept ? j : j - kept);
      total += j < kept ||
               !mlirDictionaryAttrGetElementByName(old, mlirIdentifierStr(entries[total].name)).ptr;
    }
    all[i] = mlirDictionaryAttrGet(scatter->context, total, entries);
  }
  if (count)
    mlirOperationSetAttributeByName(function, ir_ref("arg_attrs"),
                                    mlirArrayAttrGet(scatter->context, count, all));
  const char *result = value_promises(scatter, mlirLLVMFunctionTypeGetReturnType(type), true);
  if (!string_equal(result, "{}"))
    set(scatter, function, "res_attrs", arena_printf(&scatter->arena, "[%s]", result));
}

static void promise_of_effects(Scatter *scatter, MlirOperation op) {
  static const char *const rights[] = {"none", "none", "read", "readwrite"};
  const char *other = PICK(scatter, rights), *arguments = PICK(scatter, rights);
  const char *hidden = PICK(scatter, rights);
  set(scatter, op, "memory_effects",
      arena_printf(&scatter->arena,
                   "#llvm.memory_effects<other = %s, argMem = %s, inaccessibleMem = %s, "
                   "errnoMem = none, targetMem0 = none, targetMem1 = none>",
                   other, arguments, hidden));
  if (rng_below(&scatter->rng, 3))
    set(scatter, op, "no_unwind", "unit");
  if (rng_below(&scatter->rng, 3))
    set(scatter, op, "will_return", "unit");
}

static void promise_of_function(Scatter *scatter, MlirOperation function) {
  bool has_body = !mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(function, 0)));
  promise_of_signature(scatter, function);
  if (one_in(scatter, KIND_EFFECTS, has_body ? 8 : 2))
    promise_of_effects(scatter, function);
  if (has_body && one_in(scatter, KIND_CALLS, 1))
    set(scatter, function, "no_inline", "unit");
}

#define TBAA_CHAR                                                                                  \
  "#llvm.tbaa_type_desc<id = \"char\", members = {<#llvm.tbaa_root<id = \"C\">, 0>}>"
#define SCOPE "[#llvm.alias_scope<id = \"%u\", domain = <id = \"domain\">>]"

// As in C, the tag goes by the type, and a byte may alias anything.
static void tag_by_type(Scatter *scatter, MlirOperation access, MlirType type) {
  Text name = {0};
  mlirTypePrint(type, ir_append_to_text, &name);
  const char *node =
      string_equal(text_string(&name), "i8")
          ? TBAA_CHAR
          : arena_printf(&scatter->arena, "#llvm.tbaa_type_desc<id = \"%x\", members = {<%s, 0>}>",
                         (unsigned)hash_bytes(text_string(&name), name.length), TBAA_CHAR);
  text_free(&name);
  set(scatter, access, "tbaa",
      arena_printf(&scatter->arena,
                   "[#llvm.tbaa_tag<base_type = %s, access_type = %s, offset = 0>]", node, node));
}

static void promise_of_scope(Scatter *scatter, MlirOperation op) {
  const char *scope = arena_printf(&scatter->arena, SCOPE, (unsigned)rng_below(&scatter->rng, 3));
  set(scatter, op, rng_below(&scatter->rng, 2) ? "alias_scopes" : "noalias_scopes", scope);
}

static MlirValue insert(MlirOperation before, MlirOperationState *state) {
  MlirOperation op = mlirOperationCreate(state);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(before), before, op);
  return state->nResults ? mlirOperationGetResult(op, 0) : (MlirValue){0};
}

static MlirValue insert_constant(const Scatter *scatter, MlirOperation before, const char *text) {
  MlirOperationState state =
      mlirOperationStateGet(ir_ref("llvm.mlir.constant"), mlirOperationGetLocation(before));
  MlirNamedAttribute value = {mlirIdentifierGet(scatter->context, ir_ref("value")),
                              parse(scatter, text)};
  MlirType type = mlirAttributeGetType(value.attribute);
  mlirOperationStateAddAttributes(&state, 1, &value);
  mlirOperationStateAddResults(&state, 1, &type);
  return insert(before, &state);
}

static void assume_of(Scatter *scatter, MlirOperation access, MlirValue pointer) {
  static const char *const tags[] = {"nonnull", "align", "dereferenceable"};
  static const char *const numbers[] = {"2 : i64", "4 : i64", "8 : i64", "16 : i64"};
  const char *tag = PICK(scatter, tags);
  MlirValue operands[] = {insert_constant(scatter, access, "true"), pointer,
                          insert_constant(scatter, access, PICK(scatter, numbers))};
  int count = tag == tags[0] ? 1 : 2;
  MlirOperationState state =
      mlirOperationStateGet(ir_ref("llvm.intr.assume"), mlirOperationGetLocation(access));
  mlirOperationStateAddOperands(&state, 1 + count, operands);
  MlirNamedAttribute attributes[] = {
      {mlirIdentifierGet(scatter->context, ir_ref("op_bundle_sizes")),
       mlirDenseI32ArrayGet(scatter->context, 1, &count)},
      {mlirIdentifierGet(scatter->context, ir_ref("op_bundle_tags")),
       parse(scatter, arena_printf(&scatter->arena, "[\"%s\"]", tag))}};
  mlirOperationStateAddAttributes(&state, COUNT_OF(attributes), attributes);
  insert(access, &state);
}

static void promise_of_access(Scatter *scatter, MlirOperation op, bool is_load) {
  MlirValue value = is_load ? mlirOperationGetResult(op, 0) : mlirOperationGetOperand(op, 0);
  if (one_in(scatter, KIND_TBAA, 2))
    tag_by_type(scatter, op, mlirValueGetType(value));
  if (one_in(scatter, KIND_SCOPES, 6))
    promise_of_scope(scatter, op);
  if (is_load && one_in(scatter, KIND_INVARIANT, 16))
    set(scatter, op, "invariant", "unit");
  if (one_in(scatter, KIND_BUNDLES, 16))
    assume_of(scatter, op, mlirOperationGetOperand(op, !is_load));
}

static MlirWalkResult visit(MlirOperation op, void *context) {
  Scatter *scatter = context;
  if (ir_op_is(op, "llvm.func"))
    promise_of_function(scatter, op);
  else if (ir_op_is(op, "llvm.load") || ir_op_is(op, "llvm.store"))
    promise_of_access(scatter, op, ir_op_is(op, "llvm.load"));
  else if (ir_op_is(op, "llvm.call") && one_in(scatter, KIND_SCOPES, 6))
    promise_of_scope(scatter, op);
  return MlirWalkResultAdvance;
}

void promises_scatter(MlirOperation module, uint64_t seed) {
  Scatter scatter = {.context = mlirOperationGetContext(module), .rng = {seed}};
  for (Kind kind = 0; kind < KIND_COUNT; kind++)
    scatter.has[kind] = rng_below(&scatter.rng, kind <= KIND_CALLS ? 2 : 5) == 0;
  mlirOperationWalk(module, visit, &scatter, MlirWalkPostOrder);
  arena_free(&scatter.arena);
}
