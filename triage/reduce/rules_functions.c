// Changes to functions: their arguments, their results, and calls of them.
#include "triage/reduce/edit.h"
#include "triage/reduce/function_type.h"

static MlirBlock entry_block(MlirOperation function) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(function, 0));
}

static bool has_body(MlirOperation op) {
  return op_is_function(op) && !mlirBlockIsNull(entry_block(op));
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
  FunctionType type = function_type_of(mlirOperationGetParentOperation(terminator));
  Values values = {0};
  for (size_t i = 0; i < type.results.count; i++)
    LIST_PUSH(values, edit_stand_in(edit, terminator, type.results.items[i]));
  replace_by_return(edit, terminator, &values);
  LIST_FREE(values);
  function_type_free(&type);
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
  FunctionType type = function_type_of(function);
  type.results.count = 0;
  LIST_PUSH(type.results, mlirValueGetType(value));
  function_type_set(function, &type);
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

const Rule rule_return_here = {.variants = return_here_variants, .apply = return_here};

static bool is_call_of(MlirOperation op, MlirOperation function) {
  MlirAttribute callee = ir_attr(op, "callee");
  return !mlirAttributeIsNull(callee) && mlirAttributeIsASymbolRef(callee) &&
         mlirSymbolRefAttrGetRootReference(callee).data == ir_symbol_name(function);
}

static unsigned count_types(MlirOperation op, bool of_results) {
  if (!op_is_function(op))
    return 0;
  FunctionType type = function_type_of(op);
  size_t count = of_results ? type.results.count : type.arguments.count;
  function_type_free(&type);
  return (unsigned)count;
}

static unsigned result_variants(MlirOperation op) {
  return count_types(op, true);
}

static bool drop_result(Edit *edit, MlirOperation op, unsigned variant) {
  FunctionType type = function_type_of(op);
  types_remove(&type.results, variant);
  function_type_set(op, &type);
  mlirOperationRemoveAttributeByName(op, ir_ref("res_attrs"));
  FOR_EACH_BLOCK (block, mlirOperationGetRegion(op, 0))
    if (op_is_return(mlirBlockGetTerminator(block)))
      edit_remove_operand(mlirBlockGetTerminator(block), variant);
  for (size_t i = 0; i < edit->ops.count; i++) {
    MlirOperation call = edit->ops.items[i];
    if (edit_is_gone(edit, call) || !is_call_of(call, op))
      continue;
    if (mlirOperationGetNumSuccessors(call) || variant >= mlirOperationGetNumResults(call))
      return false;
    mlirOperationRemoveAttributeByName(call, ir_ref("res_attrs"));
    edit_remove_result(edit, call, variant);
  }
  return true;
}

const Rule rule_drop_result = {.variants = result_variants, .apply = drop_result};

// What takes the argument's place: a constant, or one of the first other arguments.
enum { ARGUMENT_CHOICES = 4 };

static unsigned argument_variants(MlirOperation op) {
  return ARGUMENT_CHOICES * count_types(op, false);
}

static bool drop_entry_argument(Edit *edit, MlirBlock entry, unsigned index, unsigned choice) {
  MlirValue argument = mlirBlockGetArgument(entry, index);
  if (choice && (choice > index || !value_is_used(argument) ||
                 !value_may_replace(mlirBlockGetArgument(entry, choice - 1), argument)))
    return false;
  if (choice)
    mlirValueReplaceAllUsesOfWith(argument, mlirBlockGetArgument(entry, choice - 1));
  edit_drop_uses(edit, argument);
  mlirBlockEraseArgument(entry, index);
  return true;
}

static bool drop_argument(Edit *edit, MlirOperation op, unsigned variant) {
  unsigned index = variant / ARGUMENT_CHOICES, choice = variant % ARGUMENT_CHOICES;
  if (has_body(op) ? !drop_entry_argument(edit, entry_block(op), index, choice) : choice > 0)
    return false;
  change_argument_attributes(op, index);
  FunctionType type = function_type_of(op);
  types_remove(&type.arguments, index);
  function_type_set(op, &type);
  for (size_t i = 0; i < edit->ops.count; i++) {
    MlirOperation call = edit->ops.items[i];
    if (!edit_is_gone(edit, call) && is_call_of(call, op)) {
      edit_remove_operand(call, index);
      edit_adjust_segment(call, "operandSegmentSizes", 0, -1);
    }
  }
  return true;
}

const Rule rule_drop_argument = {
    .variants = argument_variants, .apply = drop_argument, .retypes = true};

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
  FunctionType grown = function_type_of(function);
  LIST_PUSH(grown.arguments, type);
  function_type_set(function, &grown);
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

const Rule rule_make_argument = {.variants = make_argument_variants, .apply = make_argument};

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

const Rule rule_inline = {.variants = inline_variants, .apply = inline_call};
