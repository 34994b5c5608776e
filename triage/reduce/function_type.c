#include "triage/reduce/function_type.h"

#include <mlir-c/Dialect/LLVM.h>

static FunctionType open_llvm(MlirType type) {
  FunctionType opened = {.original = type};
  for (intptr_t i = 0; i < mlirLLVMFunctionTypeGetNumInputs(type); i++)
    LIST_PUSH(opened.arguments, mlirLLVMFunctionTypeGetInput(type, i));
  MlirType result = mlirLLVMFunctionTypeGetReturnType(type);
  if (!mlirTypeEqual(result, mlirLLVMVoidTypeGet(mlirTypeGetContext(type))))
    LIST_PUSH(opened.results, result);
  return opened;
}

FunctionType function_type_open(MlirType type) {
  if (!mlirTypeIsAFunction(type))
    return open_llvm(type);
  FunctionType opened = {.original = type};
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumInputs(type); i++)
    LIST_PUSH(opened.arguments, mlirFunctionTypeGetInput(type, i));
  for (intptr_t i = 0; i < mlirFunctionTypeGetNumResults(type); i++)
    LIST_PUSH(opened.results, mlirFunctionTypeGetResult(type, i));
  return opened;
}

FunctionType function_type_of(MlirOperation function) {
  return function_type_open(mlirTypeAttrGetValue(ir_attr(function, "function_type")));
}

void function_type_free(FunctionType *type) {
  LIST_FREE(type->arguments);
  LIST_FREE(type->results);
}

MlirType function_type_close(FunctionType *type) {
  MlirContext context = mlirTypeGetContext(type->original);
  const Types *arguments = &type->arguments, *results = &type->results;
  MlirType closed =
      mlirTypeIsAFunction(type->original)
          ? mlirFunctionTypeGet(context, (intptr_t)arguments->count, arguments->items,
                                (intptr_t)results->count, results->items)
          : mlirLLVMFunctionTypeGet(results->count ? *results->items : mlirLLVMVoidTypeGet(context),
                                    (intptr_t)arguments->count, arguments->items, false);
  function_type_free(type);
  return closed;
}

void function_type_set(MlirOperation function, FunctionType *type) {
  mlirOperationSetAttributeByName(function, ir_ref("function_type"),
                                  mlirTypeAttrGet(function_type_close(type)));
}

void types_remove(Types *types, size_t index) {
  for (types->count--; index < types->count; index++)
    types->items[index] = types->items[index + 1];
}
