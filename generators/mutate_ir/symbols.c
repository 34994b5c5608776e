#include "generators/mutate_ir/symbols.h"

#include "generators/mutate_ir/mutation.h"

typedef LIST(const char *) Names;

MlirOperation symbols_find(MlirOperation module, const char *name) {
  FOR_EACH_OP (op, mutation_entry_block(module))
    if (ir_symbol_name(op) && string_equal(ir_symbol_name(op), name))
      return op;
  return (MlirOperation){0};
}

MlirOperation symbols_find_scope(MlirOperation module, const char *path, const char **name) {
  const char *colons = strstr(path, "::");
  unsigned long nested_count = 0;
  *name = path;
  if (!colons || !mlirOperationIsNull(symbols_find(module, path)))
    return module;
  FOR_EACH_OP (op, mutation_entry_block(module)) {
    if (!ir_op_is(op, "builtin.module"))
      continue;
    nested_count++;
    const char *own = ir_symbol_name(op);
    if (own ? ir_ref_is((MlirStringRef){path, (size_t)(colons - path)}, own)
            : strtoul(path, NULL, 10) == nested_count)
      return symbols_find_scope(op, colons + strlen("::"), name);
  }
  return module;
}

static void note_references(MlirAttribute attribute, Names *names) {
  if (mlirAttributeIsASymbolRef(attribute))
    LIST_PUSH(*names, mlirSymbolRefAttrGetRootReference(attribute).data);
  else if (mlirAttributeIsAArray(attribute))
    for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(attribute); i++)
      note_references(mlirArrayAttrGetElement(attribute, i), names);
  else if (mlirAttributeIsADictionary(attribute))
    for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(attribute); i++)
      note_references(mlirDictionaryAttrGetElement(attribute, i).attribute, names);
}

static MlirWalkResult note_op_references(MlirOperation op, void *names) {
  AttributeList attributes = {0};
  mutation_list_attributes(op, &attributes);
  for (size_t i = 0; i < attributes.count; i++)
    note_references(attributes.items[i].attribute, names);
  LIST_FREE(attributes);
  return MlirWalkResultAdvance;
}

static bool have_one_type(MlirOperation a, MlirOperation b) {
  static const char *const names[] = {"function_type", "type", "global_type"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (!mlirAttributeEqual(ir_attr(a, names[i]), ir_attr(b, names[i])))
      return false;
  return ir_op_is(a, ir_op_name(b));
}

bool symbols_copy_needed(MlirOperation op, MlirOperation from, MlirOperation to) {
  Names names = {0};
  Map seen = {0}; // a context interns its strings, so names are kept by address
  mlirOperationWalk(op, note_op_references, &names, MlirWalkPreOrder);
  bool fits = true;
  for (size_t i = 0; i < names.count && fits; i++) {
    if (!names.items[i] || map_slot(&seen, pointer_key(names.items[i]))->number++)
      continue;
    MlirOperation symbol = symbols_find(from, names.items[i]);
    MlirOperation present = symbols_find(to, names.items[i]);
    if (mlirOperationIsNull(symbol))
      continue;
    if (mlirOperationIsNull(present)) {
      mlirBlockInsertOwnedOperation(mutation_entry_block(to), 0, mlirOperationClone(symbol));
      mlirOperationWalk(symbol, note_op_references, &names, MlirWalkPreOrder);
    } else {
      fits = have_one_type(symbol, present);
    }
  }
  map_free(&seen);
  LIST_FREE(names);
  return fits;
}

void symbols_rename(MlirOperation module, MlirOperation symbol, const char *name) {
  mlirSymbolTableReplaceAllSymbolUses(ir_ref(ir_symbol_name(symbol)), ir_ref(name), module);
  mlirOperationSetAttributeByName(symbol, ir_ref("sym_name"),
                                  mlirStringAttrGet(mlirOperationGetContext(module), ir_ref(name)));
}

MlirOperation symbols_extract(MlirOperation function) {
  MlirOperation from = mlirOperationGetParentOperation(function);
  MlirOperation module =
      mlirModuleGetOperation(mlirModuleCreateEmpty(mlirOperationGetLocation(from)));
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(from); i++) {
    MlirNamedAttribute named = mlirOperationGetDiscardableAttribute(from, i);
    mlirOperationSetAttributeByName(module, mlirIdentifierStr(named.name), named.attribute);
  }
  MlirOperation entry = mlirOperationClone(function);
  mlirBlockAppendOwnedOperation(mutation_entry_block(module), entry);
  symbols_copy_needed(function, from, module);

  MlirOperation namesake = symbols_find(module, GENERATED_ENTRY);
  if (!mlirOperationIsNull(namesake) && !mlirOperationEqual(namesake, entry))
    symbols_rename(module, namesake, GENERATED_ENTRY ".other");
  symbols_rename(module, entry, GENERATED_ENTRY);
  MlirContext context = mlirOperationGetContext(module);
  if (!mlirAttributeIsNull(ir_attr(entry, "sym_visibility")))
    mlirOperationSetAttributeByName(entry, ir_ref("sym_visibility"),
                                    mlirStringAttrGet(context, ir_ref("public")));
  if (ir_op_is(entry, "llvm.func"))
    mlirOperationSetAttributeByName(
        entry, ir_ref("linkage"),
        mlirAttributeParseGet(context, ir_ref("#llvm.linkage<external>")));
  return module;
}
