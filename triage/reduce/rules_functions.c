// Changes to functions: their arguments, their results, and calls of them.
#include "triage/reduce/edit.h"

#include <mlir-c/Dialect/LLVM.h>

typedef LIST(MlirType) Types;

static bool is_llvm(MlirOperation function) {
  return ir_op_is(function, "llvm.func");
}

static MlirBlock entry_block(MlirOperation function) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(function, 0));
}

static bool has_body(MlirOperation op) {
  return op_is_function(op) && !mlirBlockIsNull(entry_block(op));
}

static Types result_types(MlirOperation function) {
  MlirType type = mlirTypeAttrGetValue(ir_attr(function, "function_type"));
  Types types = {0};
  for (intptr_t i = 0; !is_llvm(function) && i < mlirFunctionTypeGetNumResults(type); i++)
    LIST_PUSH(types, mlirFunctionTypeGetResult(type, i));
  if (is_llvm(function) && !mlirTypeEqual(mlirLLVMFunctionTypeGetReturnType(type),
                                          mlirLLVMVoidTypeGet(mlirTypeGetContext(type))))
    LIST_PUSH(types, mlirLLVMFunctionTypeGetReturnType(type));
  return types;
}

// Takes the arguments from the entry block. Frees the results.
static void set_type(MlirOperation function, Types results) {
  MlirContext context = mlirOperationGetContext(function);
  Types arguments = {0};
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(entry_block(function)); i++)
    LIST_PUSH(arguments, mlirValueGetType(mlirBlockGetArgument(entry_block(function), i)));
  MlirType type =
      is_llvm(function)
          ? mlirLLVMFunctionTypeGet(results.count ? results.items[0] : mlirLLVMVoidTypeGet(context),
                                    (intptr_t)arguments.count, arguments.items, false)
          : mlirFunctionTypeGet(context, (intptr_t)arguments.count, arguments.items,
                                (intptr_t)results.count, results.items);
  mlirOperationSetAttributeByName(function, ir_ref("function_type"), mlirTypeAttrGet(type));
  LIST_FREE(arguments);
  LIST_FREE(results);
}

// Drops entry `index` of the function's argument attributes; past their end, adds an empty one.
static void change_argument_attributes(MlirOperation function, intptr_t index) {
  MlirAttribute old = ir_attr(function, "arg_attrs");
  if (mlirAttributeIsNull(old))
    return;
  MlirContext context = mlirOperationGetContext(function);
  LIST(MlirAttribute) kept = {0};
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(old); i++)
    if (i != index)
      LIST_PUSH(kept, mlirArrayAttrGetElement(old, i));
  if (index >= mlirArrayAttrGetNumElements(old))
    LIST_PUSH(kept, mlirDictionaryAttrGet(context, 0, NULL));
  mlirOperationSetAttributeByName(function, ir_ref("arg_attrs"),
                                  mlirArrayAttrGet(context, (intptr_t)kept.count, kept.items));
  LIST_FREE(kept);
}

static void replace_by_return(Edit *edit, MlirOperation terminator, const Values *values) {
  edit_insert(terminator, op_is_in_llvm_function(terminator) ? "llvm.return" : "func.return",
              values, NULL);
  edit_erase(edit, terminator);
}

void edit_return_constants(Edit *edit, MlirOperation terminator) {
  Types types = result_types(mlirOperationGetParentOperation(terminator));
  Values values = {0};
  for (size_t i = 0; i < types.count; i++)
    LIST_PUSH(values, edit_stand_in(edit, terminator, types.items[i]));
  replace_by_return(edit, terminator, &values);
  LIST_FREE(values);
  LIST_FREE(types);
}

static bool has_no_caller(MlirOperation function) {
  return has_body(function) && !symbol_is_used(mlirOperationGetParentOperation(function), function);
}

// Variant 0 also drops all that follows the op.
static unsigned return_here_variants(MlirOperation op) {
  bool is_candidate = mlirOperationGetNumResults(op) && !op_is_terminator(op) &&
                      (mlirOperationGetNumOperands(op) || mlirOperationGetNumRegions(op));
  return is_candidate && op_is_function(mlirOperationGetParentOperation(op))
             ? 2 * (unsigned)mlirOperationGetNumResults(op)
             : 0;
}

// Returns a value directly, in place of the long way by which it came to be observed.
static bool return_here(Edit *edit, MlirOperation op, unsigned variant) {
  MlirOperation function = mlirOperationGetParentOperation(op);
  MlirOperation last = mlirBlockGetTerminator(mlirOperationGetBlock(op));
  if (!has_no_caller(function) || mlirOperationIsNull(last) || (variant % 2 && !op_is_return(last)))
    return false;
  MlirValue value = mlirOperationGetResult(op, variant / 2);
  Types results = {0};
  LIST_PUSH(results, mlirValueGetType(value));
  set_type(function, results);
  mlirOperationRemoveAttributeByName(function, ir_ref("res_attrs"));
  while (variant % 2 == 0 && !mlirOperationEqual(mlirOperationGetNextInBlock(op), last))
    edit_erase(edit, mlirOperationGetNextInBlock(op));
  replace_by_return(edit, last, &(Values){&value, 1, 1});
  edit_erase_unreachable(edit, mlirOperationGetRegion(function, 0));
  FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0))
    if (!mlirBlockEqual(block, mlirOperationGetBlock(op)) &&
        op_is_return(mlirBlockGetTerminator(block)))
      edit_return_constants(edit, mlirBlockGetTerminator(block));
  return true;
}

const Rule rule_return_here = {return_here_variants, return_here};

static unsigned result_variants(MlirOperation op) {
  if (!has_no_caller(op))
    return 0;
  Types types = result_types(op);
  unsigned count = (unsigned)types.count;
  LIST_FREE(types);
  return count;
}

static bool drop_result(Edit *edit, MlirOperation op, unsigned variant) {
  (void)edit;
  Types old = result_types(op), kept = {0};
  for (size_t i = 0; i < old.count; i++)
    if (i != variant)
      LIST_PUSH(kept, old.items[i]);
  LIST_FREE(old);
  set_type(op, kept);
  mlirOperationRemoveAttributeByName(op, ir_ref("res_attrs"));
  FOR_EACH_BLOCK (block, mlirOperationGetRegion(op, 0))
    if (op_is_return(mlirBlockGetTerminator(block)))
      edit_remove_operand(mlirBlockGetTerminator(block), variant);
  return true;
}

const Rule rule_drop_result = {result_variants, drop_result};

static bool is_call_of(MlirOperation op, MlirOperation function) {
  MlirAttribute callee = ir_attr(op, "callee");
  return !mlirAttributeIsNull(callee) && mlirAttributeIsASymbolRef(callee) &&
         mlirSymbolRefAttrGetRootReference(callee).data == ir_symbol_name(function);
}

// What takes the argument's place: a constant, or one of the first other arguments.
enum { ARGUMENT_CHOICES = 4 };

static unsigned argument_variants(MlirOperation op) {
  return has_body(op) ? ARGUMENT_CHOICES * (unsigned)mlirBlockGetNumArguments(entry_block(op)) : 0;
}

static bool drop_argument(Edit *edit, MlirOperation op, unsigned variant) {
  unsigned index = variant / ARGUMENT_CHOICES, choice = variant % ARGUMENT_CHOICES;
  MlirValue argument = mlirBlockGetArgument(entry_block(op), index);
  if (choice && (choice > index || !value_is_used(argument)))
    return false;
  if (choice)
    mlirValueReplaceAllUsesOfWith(argument, mlirBlockGetArgument(entry_block(op), choice - 1));
  edit_drop_uses(edit, argument);
  mlirBlockEraseArgument(entry_block(op), index);
  change_argument_attributes(op, index);
  set_type(op, result_types(op));
  Ops ops = {0};
  ops_list(edit->module, &ops);
  for (size_t i = 0; i < ops.count; i++) {
    if (is_call_of(ops.items[i], op)) {
      edit_remove_operand(ops.items[i], index);
      edit_adjust_segment(ops.items[i], "operandSegmentSizes", 0, -1);
    }
  }
  LIST_FREE(ops);
  return true;
}

const Rule rule_drop_argument = {argument_variants, drop_argument};

// @main is left closed, so that it still runs as it is.
static unsigned make_argument_variants(MlirOperation op) {
  MlirOperation function = op_enclosing_function(op);
  return mlirOperationGetNumResults(op) == 1 && !mlirOperationGetNumRegions(op) &&
         value_is_used(mlirOperationGetResult(op, 0)) && !mlirOperationIsNull(function) &&
         op_is_function(function) && !string_equal(ir_symbol_name(function), "main");
}

MlirValue edit_add_argument(MlirOperation function, MlirType type) {
  if (!has_no_caller(function) || string_equal(ir_symbol_name(function), "main"))
    return (MlirValue){0};
  change_argument_attributes(function, mlirBlockGetNumArguments(entry_block(function)));
  MlirValue argument =
      mlirBlockAddArgument(entry_block(function), type, mlirOperationGetLocation(function));
  set_type(function, result_types(function));
  return argument;
}

static bool make_argument(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirValue value = mlirOperationGetResult(op, 0);
  MlirValue argument = edit_add_argument(op_enclosing_function(op), mlirValueGetType(value));
  if (mlirValueIsNull(argument))
    return false;
  mlirValueReplaceAllUsesOfWith(value, argument);
  edit_erase(edit, op);
  return true;
}

const Rule rule_make_argument = {make_argument_variants, make_argument};

// Null unless the op calls another function of its module that is a single block.
static MlirOperation simple_callee(MlirOperation op) {
  MlirOperation caller = op_enclosing_function(op);
  if (mlirOperationIsNull(caller) || mlirAttributeIsNull(ir_attr(op, "callee")))
    return (MlirOperation){0};
  FOR_EACH_OP (callee, mlirOperationGetBlock(caller))
    if (has_body(callee) && is_call_of(op, callee) && !mlirOperationEqual(callee, caller) &&
        mlirBlockIsNull(mlirBlockGetNextInRegion(entry_block(callee))) &&
        op_is_return(mlirBlockGetTerminator(entry_block(callee))) &&
        mlirBlockGetNumArguments(entry_block(callee)) == mlirOperationGetNumOperands(op))
      return callee;
  return (MlirOperation){0};
}

static unsigned inline_variants(MlirOperation op) {
  return !mlirOperationIsNull(simple_callee(op));
}

static bool inline_call(Edit *edit, MlirOperation op, unsigned variant) {
  (void)variant;
  MlirOperation copy = mlirOperationClone(simple_callee(op));
  LIST_PUSH(edit->discarded, copy);
  MlirBlock body = entry_block(copy);
  MlirOperation last = mlirBlockGetTerminator(body);
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(body, i), mlirOperationGetOperand(op, i));
  edit_move_ops(body, op);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op) && i < mlirOperationGetNumOperands(last);
       i++)
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(op, i), mlirOperationGetOperand(last, i));
  edit_erase(edit, last);
  edit_erase(edit, op);
  return true;
}

const Rule rule_inline = {inline_variants, inline_call};
