#include "harness/native/driver.h"

#include "harness/native/emit.h"
#include "harness/native/lowering_workarounds.h"
#include "support/ir.h"
#include "support/shim_llvm.h"

#include <mlir-c/Dialect/LLVM.h>

// An external function, with the body that it is being given.
typedef struct {
  MlirOperation declaration;
  const char *name;
  Text code, cases;
} Stub;

typedef struct {
  Emitter emitter;
  LIST(Stub) stubs;
} Driver;

static MlirBlock body_of(MlirOperation module) {
  return mlirRegionGetFirstBlock(mlirOperationGetFirstRegion(module));
}

static MlirWalkResult spot_fir(MlirOperation op, void *found) {
  Text types = {0};
  if (ir_op_is(op, "func.func"))
    mlirAttributePrint(ir_attr(op, "function_type"), ir_append_to_text, &types);
  *(bool *)found |=
      string_starts_with(ir_op_name(op), "fir.") || strstr(text_string(&types), "!fir.");
  text_free(&types);
  return MlirWalkResultAdvance;
}

Route driver_route(MlirOperation module, const Program *program) {
  Route route = {.big_endian = program->layout->big_endian};
  mlirOperationWalk(module, spot_fir, &route.is_fir, MlirWalkPreOrder);
  return route;
}

static MlirOperation find_symbol(MlirOperation module, const char *name) {
  FOR_EACH_OP (op, body_of(module))
    if (ir_symbol_name(op) && string_equal(ir_symbol_name(op), name))
      return op;
  return (MlirOperation){0};
}

static bool is_declaration(MlirOperation op) {
  return (ir_op_is(op, "func.func") || ir_op_is(op, "llvm.func")) && mlirBlockIsNull(body_of(op));
}

// Only what the oracle knows the meaning of is linked, so no call reaches the real world.
static bool is_library(const RecordedRun *replica, MlirOperation op) {
  for (uint32_t i = 0; is_declaration(op) && i < replica->program->function_count; i++)
    if (string_equal(replica->program->functions[i]->name, ir_symbol_name(op)))
      return replica->program->functions[i]->row;
  return false;
}

// Signatures.

typedef struct {
  const char *dialect;
  MlirType type;
  bool is_llvm, is_variadic;
  intptr_t inputs, results;
} FunctionShape;

static FunctionShape shape_of(Emitter *emitter, MlirOperation function) {
  MlirType type = mlirTypeAttrGetValue(ir_attr(function, "function_type"));
  if (mlirTypeIsAFunction(type))
    return (FunctionShape){"func",
                           type,
                           false,
                           false,
                           mlirFunctionTypeGetNumInputs(type),
                           mlirFunctionTypeGetNumResults(type)};
  const char *result = emit_type(emitter, mlirLLVMFunctionTypeGetReturnType(type));
  return (FunctionShape){"llvm",
                         type,
                         true,
                         shim_llvm_is_variadic(type),
                         mlirLLVMFunctionTypeGetNumInputs(type),
                         !string_equal(result, "!llvm.void")};
}

static const char *input_type(Emitter *emitter, const FunctionShape *shape, intptr_t index) {
  return emit_type(emitter, shape->is_llvm ? mlirLLVMFunctionTypeGetInput(shape->type, index)
                                           : mlirFunctionTypeGetInput(shape->type, index));
}

static void put_result_types(Emitter *emitter, const FunctionShape *shape, Text *out) {
  for (intptr_t i = 0; i < shape->results; i++)
    text_printf(out, "%s%s", i ? ", " : "",
                emit_type(emitter, shape->is_llvm ? mlirLLVMFunctionTypeGetReturnType(shape->type)
                                                  : mlirFunctionTypeGetResult(shape->type, i)));
}

// Such as byval, on which caller and callee must agree.
static void put_argument_attributes(MlirOperation function, intptr_t index, Text *out) {
  MlirAttribute all = ir_attr(function, "arg_attrs");
  if (mlirAttributeIsNull(all) || !ir_op_is(function, "llvm.func"))
    return;
  text_putc(out, ' ');
  mlirAttributePrint(mlirArrayAttrGetElement(all, index), ir_append_to_text, out);
}

static void put_constants(Emitter *emitter, const RecordedValue *values, size_t count,
                          Text *names) {
  for (size_t i = 0; i < count; i++)
    text_printf(names, "%s%s", i ? ", " : "", emit_constant(emitter, &values[i]));
}

// Events.

// The values are called `stem` and their number.
static void show_event(Emitter *emitter, const RecordedEvent *event, const char *stem) {
  for (size_t i = 0; i < event->value_count; i++) {
    const RecordedValue *value = &event->values[i];
    Name name = arena_printf(&emitter->arena, "%s%zu", stem, i);
    emit_show(emitter, value->label, emit_spill(emitter, name, value->type), &value->image);
  }
  for (size_t i = 0; i < event->memory_count; i++) {
    const RecordedMemory *memory = &event->memories[i];
    Name address = emit_address(emitter, memory->object);
    if (!address) {
      emit_refuse(emitter, "the driver cannot find the address of %s", memory->label);
      return;
    }
    emit_show(emitter, memory->label, address, &memory->seen);
    if (memory->written)
      emit_write(emitter, address, memory->written);
  }
}

static void replay_call(Driver *driver, size_t ordinal) {
  Emitter *emitter = &driver->emitter;
  const RecordedEvent *event = &emitter->replica->events.items[ordinal];
  for (size_t i = 0; i < driver->stubs.count; i++) {
    Stub *stub = &driver->stubs.items[i];
    if (!string_equal(stub->name, event->callee))
      continue;
    FunctionShape shape = shape_of(emitter, stub->declaration);
    if (event->value_count != (size_t)shape.inputs)
      emit_refuse(emitter, "the driver cannot read the variadic arguments of @%s", stub->name);
    text_printf(&stub->cases, "%s\n      %zu: ^call%zu", stub->cases.length ? "," : "", ordinal,
                ordinal);
    text_printf(&stub->code, "  ^call%zu:\n", ordinal);
    emitter->code = &stub->code;
    emit_show_label(emitter, event->label);
    show_event(emitter, event, "%arg");
    Text results = {0};
    put_constants(emitter, event->results, event->result_count, &results);
    text_puts(&results, event->result_count ? " : " : "");
    put_result_types(emitter, &shape, &results);
    emit_line(emitter, "%s.return %s", shape.dialect, text_string(&results));
    text_free(&results);
  }
}

static void put_stub(Emitter *emitter, const Stub *stub, Text *out) {
  FunctionShape shape = shape_of(emitter, stub->declaration);
  emitter->code = out;
  text_printf(out, "  %s.func %s(", shape.dialect, emit_symbol(emitter, stub->name));
  for (intptr_t i = 0; i < shape.inputs; i++) {
    text_printf(out, "%s%%arg%td: %s", i ? ", " : "", i, input_type(emitter, &shape, i));
    put_argument_attributes(stub->declaration, i, out);
  }
  text_puts(out, !shape.is_variadic ? ")" : shape.inputs ? ", ...)" : "...)");
  text_puts(out, shape.results ? " -> (" : "");
  put_result_types(emitter, &shape, out);
  text_puts(out, shape.results ? ") {\n" : " {\n");
  if (stub->cases.length) {
    emit_line(emitter, "%%counter = llvm.mlir.addressof @%sexternal.calls : !llvm.ptr",
              emitter->prefix);
    emit_line(emitter, "%%one = llvm.mlir.constant(1 : i32) : i32");
    emit_line(emitter,
              "%%ordinal = llvm.atomicrmw add %%counter, %%one monotonic : !llvm.ptr, i32");
    emit_line(emitter, "llvm.switch %%ordinal : i32, ^stray [%s\n    ]", text_string(&stub->cases));
    text_printf(out, "%s  ^stray:\n", text_string(&stub->code));
  }
  emit_show_label(emitter, arena_printf(&emitter->arena, DRIVER_STRAY "%s",
                                        ir_printable_name(&emitter->arena, stub->name)));
  text_puts(out, "    \"llvm.intr.trap\"() : () -> ()\n    llvm.unreachable\n  }\n");
}

static void call_entry(Emitter *emitter, MlirOperation entry) {
  const RecordedRun *replica = emitter->replica;
  FunctionShape shape = shape_of(emitter, entry);
  Text call = {0};
  if (shape.results)
    text_printf(&call, "%%result:%td = ", shape.results);
  text_printf(&call, "%s.call %s(", shape.dialect, emit_symbol(emitter, replica->entry));
  put_constants(emitter, replica->arguments, replica->argument_count, &call);
  text_putc(&call, ')');
  if (shape.is_variadic)
    text_printf(&call, " vararg(%s)", emit_type(emitter, shape.type));
  text_puts(&call, " : (");
  for (intptr_t i = 0; i < shape.inputs && (size_t)i < replica->argument_count; i++) {
    const char *type = input_type(emitter, &shape, i);
    if (!string_equal(type, emit_type(emitter, replica->arguments[i].type->source)))
      emit_refuse(emitter, "the type of @%s changed", replica->entry);
    text_printf(&call, "%s%s", i ? ", " : "", type);
    put_argument_attributes(entry, i, &call);
  }
  text_puts(&call, ") -> (");
  put_result_types(emitter, &shape, &call);
  emit_line(emitter, "%s)", text_string(&call));
  text_free(&call);
}

// Requires the entry in the module.
static void write_driver(Driver *driver, Text *main_code, Text *out) {
  Emitter *emitter = &driver->emitter;
  const RecordedRun *replica = emitter->replica;
  emitter->code = main_code;
  emit_show_label(emitter, arena_printf(&emitter->arena, DRIVER_BANNER "%s",
                                        ir_printable_name(&emitter->arena, replica->entry)));
  emit_inputs(emitter);
  call_entry(emitter, find_symbol(emitter->module, replica->entry));
  size_t calls = replica->events.count - 1;
  for (size_t i = 0; i < calls; i++)
    replay_call(driver, i);
  emitter->code = main_code;
  show_event(emitter, &replica->events.items[calls], "%result#");
  if (calls)
    text_printf(emitter->globals, "  llvm.mlir.global internal @%sexternal.calls(0 : i32) : i32\n",
                emitter->prefix);
  for (size_t i = 0; i < driver->stubs.count; i++)
    put_stub(emitter, &driver->stubs.items[i], out);
}

// The program's own ops.

// The driver writes the contents of a global that another module defines.
static void define_global(MlirOperation op, const RecordedRun *replica) {
  const char *name = ir_symbol_name(op);
  const Global *global = name ? program_find_global(replica->program, name) : NULL;
  if (!global || global->initialize != input_initialize_global)
    return;
  MlirContext context = mlirOperationGetContext(op);
  mlirOperationRemoveAttributeByName(op, ir_ref("constant"));
  if (ir_op_is(op, "memref.global"))
    mlirOperationSetAttributeByName(op, ir_ref("initial_value"), mlirUnitAttrGet(context));
  else if (ir_op_is(op, "llvm.mlir.global"))
    mlirOperationSetAttributeByName(op, ir_ref("value"),
                                    mlirAttributeParseGet(context, ir_ref("#llvm.zero")));
}

static void rename_symbol(MlirOperation module, MlirOperation op, const char *prefix) {
  const char *name = ir_symbol_name(op);
  char *renamed = emit_rename(prefix, name);
  if (!string_equal(name, renamed)) {
    mlirSymbolTableReplaceAllSymbolUses(ir_ref(name), ir_ref(renamed), module);
    mlirOperationSetAttributeByName(
        op, ir_ref("sym_name"), mlirStringAttrGet(mlirOperationGetContext(op), ir_ref(renamed)));
  }
  free(renamed);
}

static void move_program(DriverBatch *batch, MlirOperation original, const Emitter *emitter) {
  MlirOperation module = mlirOperationClone(original);
  lowering_workarounds_apply(module);
  LIST(MlirOperation) kept = {0};
  if (!batch->count)
    batch->module = mlirModuleCreateEmpty(mlirOperationGetLocation(module));
  MlirOperation home = mlirModuleGetOperation(batch->module);
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(module); i++) {
    MlirNamedAttribute named = mlirOperationGetDiscardableAttribute(module, i);
    mlirOperationSetAttributeByName(home, mlirIdentifierStr(named.name), named.attribute);
  }
  FOR_EACH_OP (op, body_of(module)) {
    bool is_linked = is_library(emitter->replica, op);
    if (is_linked ? mlirOperationIsNull(find_symbol(home, ir_symbol_name(op)))
                  : !is_declaration(op))
      LIST_PUSH(kept, op);
    define_global(op, emitter->replica);
    if (ir_symbol_name(op) && !is_linked)
      rename_symbol(module, op, emitter->prefix);
  }
  for (size_t i = 0; i < kept.count; i++) {
    mlirOperationRemoveFromParent(kept.items[i]);
    mlirBlockAppendOwnedOperation(body_of(home), kept.items[i]);
  }
  LIST_FREE(kept);
  mlirOperationDestroy(module);
}

static bool add_program(DriverBatch *batch, MlirOperation module, const RecordedRun *replica,
                        const char *prefix, Text *obstacle) {
  if (mlirOperationIsNull(find_symbol(module, replica->entry))) {
    text_printf(obstacle, "there is no @%s at the top of the module", replica->entry);
    return false;
  }
  Text globals = {0}, stubs = {0}, main_code = {0};
  Driver driver = {.emitter = {.replica = replica,
                               .module = module,
                               .prefix = prefix,
                               .is_fir = driver_route(module, replica->program).is_fir,
                               .globals = &globals,
                               .obstacle = obstacle,
                               .shows = &batch->shows}};
  FOR_EACH_OP (op, body_of(module))
    if (is_declaration(op) && !is_library(replica, op))
      LIST_PUSH(driver.stubs, (Stub){.declaration = op, .name = ir_symbol_name(op)});
  write_driver(&driver, &main_code, &stubs);
  if (!obstacle->length) {
    move_program(batch, module, &driver.emitter);
    text_printf(
        &batch->drivers,
        "%s%s  func.func @%smain() -> i32 {\n%s"
        "    %%status = llvm.mlir.constant(0 : i32) : i32\n    return %%status : i32\n  }\n",
        text_string(&globals), text_string(&stubs), prefix, text_string(&main_code));
    for (size_t i = 0; i < replica->objects.count; i++)
      batch->allocates |= replica->objects.items[i].freed;
    batch->count++;
  }
  for (size_t i = 0; i < driver.stubs.count; i++) {
    text_free(&driver.stubs.items[i].code);
    text_free(&driver.stubs.items[i].cases);
  }
  LIST_FREE(driver.stubs);
  emit_free(&driver.emitter);
  text_free(&globals);
  text_free(&stubs);
  text_free(&main_code);
  return !obstacle->length;
}

bool driver_batch_add(DriverBatch *batch, MlirOperation module, const RecordedRun *replica,
                      Text *obstacle) {
  Text prefix = {0};
  text_printf(&prefix, "p%u.", batch->count);
  bool added = add_program(batch, module, replica, text_string(&prefix), obstacle);
  if (added)
    text_printf(&batch->calls, "    %%%u = func.call @%smain() : () -> i32\n", batch->count,
                text_string(&prefix));
  text_free(&prefix);
  return added;
}

void driver_batch_close(DriverBatch *batch, Text *closed) {
  MlirOperation module = mlirModuleGetOperation(batch->module);
  // Calls lack their callees until the text is joined.
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsAssumeVerified(flags);
  Text printed = {0};
  mlirOperationPrintWithFlags(module, flags, ir_append_to_text, &printed);
  mlirOpPrintingFlagsDestroy(flags);
  const char *text = text_string(&printed), *end = strstr(text, "\n}");
  if (!end)
    die_internal("a printed module has no end");
  text_append(closed, text, (size_t)(end + 1 - text));
  text_printf(closed, "\n  // The driver.\n%s", text_string(&batch->drivers));
  if (batch->calls.length)
    text_printf(closed, "  func.func @main() -> i32 {\n%s    return %%1 : i32\n  }\n",
                text_string(&batch->calls));
  if (batch->allocates)
    text_puts(closed, "  llvm.func @memalign(i64, i64) -> !llvm.ptr\n");
  emit_runtime(batch->shows, closed);
  text_puts(closed, end + 1);
  text_free(&printed);
  text_free(&batch->drivers);
  text_free(&batch->calls);
  mlirModuleDestroy(batch->module);
  *batch = (DriverBatch){0};
}

bool driver_close(MlirOperation module, const RecordedRun *replica, Text *closed, Text *obstacle) {
  DriverBatch batch = {0};
  if (!add_program(&batch, module, replica, "", obstacle))
    return false;
  driver_batch_close(&batch, closed);
  return true;
}
