#include "oracle/dialects/fir/function.h"

#include "oracle/dialects/fir/type.h"
#include "oracle/interp/call.h"
#include "oracle/interp/contract.h"

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// What follows the prefix of flang's runtime in the function's name; null for any other function.
static const char *runtime_name(const Function *function) {
  const char *colon = strrchr(function->name, ':'), *name = colon ? colon + 1 : function->name;
  return starts_with(name, "_FortranA") ? name + strlen("_FortranA") : NULL;
}

// Of the I/O calls only these write to the program's variables.
static bool reads_into_memory(const char *name) {
  return starts_with(name, "ioInput") || starts_with(name, "ioInquire") ||
         starts_with(name, "ioGet") ||
         (starts_with(name, "ioBeginInternal") && strstr(name, "Output"));
}

static bool has_attribute(MlirOperation function, intptr_t argument, const char *name) {
  MlirAttribute all = ir_attr(function, "arg_attrs");
  return !mlirAttributeIsNull(all) && !mlirAttributeIsNull(mlirDictionaryAttrGetElementByName(
                                          mlirArrayAttrGetElement(all, argument), ir_ref(name)));
}

static Parameter describe_dummy(MlirOperation function, intptr_t argument, MlirType type,
                                Parameter parameter) {
  FirType fir = shim_fir_type(type);
  bool is_box = fir.kind == FIR_BOX || fir.kind == FIR_CLASS;
  if (!is_box && fir.kind != FIR_REF && fir.kind != FIR_BOXCHAR)
    return parameter;
  bool is_pointer = is_box && shim_fir_type(fir.element).kind == FIR_PTR;
  if (!is_pointer && !has_attribute(function, argument, "fir.target")) {
    parameter.distinct = true;
    parameter.promises |= PARAMETER_DUMMY;
  }
  if (has_attribute(function, argument, "fir.optional"))
    parameter.promises |= PARAMETER_OPTIONAL;
  if (is_box && !has_attribute(function, argument, "fir.contiguous"))
    parameter.promises |= PARAMETER_ANY_STRIDE;
  return parameter;
}

// A result in memory, such as a string, is passed like an argument.
static bool is_pure_function(Importer *importer, MlirOperation op, MlirType signature) {
  static const Keyword pure[] = {{"pure", 1}, {0}};
  return mlirFunctionTypeGetNumResults(signature) == 1 &&
         attribute_keywords(importer, ir_attr(op, "fir.proc_attrs"), pure) &&
         shim_fir_type(mlirFunctionTypeGetResult(signature, 0)).kind != FIR_BOXCHAR;
}

void fir_describe_function(Importer *importer, MlirOperation op, Function *function) {
  const char *name = runtime_name(function);
  if (name && starts_with(name, "io"))
    function->leaves_memory_alone = !reads_into_memory(name);
  else if (name)
    function->leaves_memory_alone = mlirFunctionTypeGetNumResults(function->signature) != 0;
  else
    function->leaves_memory_alone = is_pure_function(importer, op, function->signature);
  intptr_t count = mlirFunctionTypeGetNumInputs(function->signature);
  Contract *contract = (Contract *)function->contract;
  for (intptr_t i = 0; i < count; i++) {
    Parameter dummy = describe_dummy(op, i, mlirFunctionTypeGetInput(function->signature, i),
                                     *contract_parameter(contract, (uint32_t)i));
    if (!dummy.promises)
      continue;
    if (!contract)
      function->contract = contract = ARENA_NEW(importer->arena, Contract, 1);
    if (!contract->parameters) {
      function->parameters = contract->parameters = ARENA_NEW(importer->arena, Parameter, count);
      contract->parameter_count = (uint32_t)count;
    }
    ((Parameter *)contract->parameters)[i] = dummy;
  }
}

// An external function keeps the pointers in what it is given. So it cannot stand in for a function
// of the runtime that fills in a descriptor.
static void import_fir_call(Importer *importer, MlirOperation op, Instr *instr) {
  import_call(importer, op, instr);
  const Function *callee = instr->run == run_call ? instr->data : NULL;
  const char *name = callee && !callee->body.block_count ? runtime_name(callee) : NULL;
  for (uint32_t i = 0; name && !starts_with(name, "io") && i < instr->operand_count; i++) {
    const Type *type = instr->operands[i].type;
    if (type->kind == TYPE_POINTER && type->element && fir_is_box(type->element)) {
      import_refuse(importer, instr, "of @%s in flang's runtime", callee->name);
      return;
    }
  }
  import_promises(importer, op, instr);
}

const OpDef fir_function_ops[] = {
    {"fir.call", run_call, import_fir_call, 0, TRAIT_CALL},
    {0},
};
