#include "oracle/interp/import.h"

#include "oracle/interp/harmless.h"
#include "oracle/interp/narrow_index.h"
#include "support/shim_walk.h"

enum { MAX_IMPORT_DEPTH = 1000 };

void import_refuse(Importer *importer, Instr *instr, const char *format, ...) {
  Text reason = {0};
  va_list args;
  va_start(args, format);
  text_vprintf(&reason, format, args);
  va_end(args);
  instr->run = run_refused;
  instr->row = NULL;
  instr->data = arena_strdup(importer->arena, text_string(&reason));
  text_free(&reason);
}

void import_since(Importer *importer, unsigned version) {
  if (version > importer->block->since)
    importer->block->since = version;
}

void import_row(Importer *importer, Instr *instr, const OpDef *row) {
  instr->row = row;
  instr->run = row->run;
  instr->variant = row->variant;
  instr->traits |= row->traits % SINCE(1);
  import_since(importer, row->traits / SINCE(1));
}

static const OpDef *find_row(Importer *importer, MlirIdentifier name) {
  MapValue *known = map_find(&importer->op_rows, pointer_key(name.ptr));
  if (known)
    return known->pointer;
  const OpDef *row = dialect_find_op(importer->types->dialects, mlirIdentifierStr(name).data);
  map_slot(&importer->op_rows, pointer_key(name.ptr))->pointer = (void *)row;
  return row;
}

static const OpDef *find_function_row(Importer *importer, const char *interned_name) {
  MapValue *known = map_find(&importer->op_rows, pointer_key(interned_name));
  if (known)
    return known->pointer;
  const OpDef *row =
      interned_name ? dialect_find_function(importer->types->dialects, interned_name) : NULL;
  map_slot(&importer->op_rows, pointer_key(interned_name))->pointer = (void *)row;
  return row;
}

static bool fits_register(const Type *type) {
  return type->kind != TYPE_UNSUPPORTED && type->cells <= MAX_VALUE_CELLS;
}

// Blocks need not follow dominance, so a value gets its register where it is first mentioned.
// The type may be null, when the caller does not have it at hand.
static inline void import_value(Importer *importer, MlirValue value, MlirType type, Register *out) {
  MapValue *slot = map_slot(&importer->registers, pointer_key(value.ptr));
  if (slot->pointer) {
    *out = *(const Register *)slot->pointer;
    return;
  }
  slot->pointer = out;
  uint32_t *frame_cells = &importer->function->frame_cells;
  *out = (Register){*frame_cells,
                    type_import(importer->types, type.ptr ? type : mlirValueGetType(value))};
  if (*frame_cells <= MAX_STACK_CELLS)
    *frame_cells += fits_register(out->type) ? out->type->cells : 1;
}

static void import_registers(Importer *importer, MlirOperation op, const ShimOpView *view,
                             Instr *instr) {
  instr->operand_count = view->operand_count;
  instr->result_count = view->result_count;
  Register *all = ARENA_NEW(importer->arena, Register, instr->operand_count + instr->result_count);
  for (uint32_t i = 0; i < instr->operand_count; i++)
    import_value(importer,
                 i < SHIM_NEAR_OPERANDS ? view->operands[i] : mlirOperationGetOperand(op, i),
                 (MlirType){0}, &all[i]);
  if (instr->result_count)
    import_value(importer, view->first_result, view->first_result_type, &all[instr->operand_count]);
  for (uint32_t i = 1; i < instr->result_count; i++)
    import_value(importer, mlirOperationGetResult(op, i), (MlirType){0},
                 &all[instr->operand_count + i]);
  instr->operands = all;
  instr->results = all + instr->operand_count;
}

static void import_successors(Importer *importer, MlirOperation op, Instr *instr) {
  instr->successor_count = (uint32_t)mlirOperationGetNumSuccessors(op);
  const Block **successors = ARENA_NEW(importer->arena, const Block *, instr->successor_count);
  for (uint32_t i = 0; i < instr->successor_count; i++)
    successors[i] =
        map_slot(&importer->blocks, pointer_key(mlirOperationGetSuccessor(op, i).ptr))->pointer;
  instr->successors = successors;
}

static bool refuse_for_types(Importer *importer, Instr *instr) {
  for (uint32_t i = 0; i < instr->operand_count + instr->result_count; i++) {
    const Type *type = instr->operands[i].type;
    if (fits_register(type))
      continue;
    Text name = {0};
    mlirTypePrint(type->source, ir_append_to_text, &name);
    import_refuse(importer, instr, "on type %.200s", text_string(&name));
    text_free(&name);
    return true;
  }
  return false;
}

static void note_access(Function *function, const Instr *instr) {
  function->access_hash = hash_combine(function->access_hash, instr->traits & TRAIT_MEMORY);
  // A slot that was split may leave as many allocations and accesses, but of other types.
  const Type *type = instr->allocated;
  if (!type && instr->operand_count + instr->result_count)
    type = instr->result_count ? instr->results->type : instr->operands->type;
  function->access_hash = hash_combine(function->access_hash, type ? type->size : 0);
  uint64_t nesting = function->loop_count;
  for (const Instr *outer = instr->parent; outer; outer = outer->parent)
    nesting += (outer->traits & TRAIT_LOOP) ? 1ULL << 32 : 0;
  function->nesting_hash = hash_combine(function->nesting_hash, nesting);
}

static MlirAttribute all_attributes(const Importer *importer, MlirOperation op) {
  if (!importer->keeps_attributes)
    return (MlirAttribute){0};
  intptr_t count = mlirOperationGetNumAttributes(op);
  MlirNamedAttribute *all = ARENA_NEW(importer->arena, MlirNamedAttribute, count + 1);
  for (intptr_t i = 0; i < count; i++)
    all[i] = mlirOperationGetAttribute(op, i);
  return mlirDictionaryAttrGet(mlirOperationGetContext(op), count, all);
}

static Region import_region(Importer *importer, MlirRegion source, const Instr *parent);

static void import_op(Importer *importer, MlirOperation op, const ShimOpView *view, Instr *instr) {
  const OpDef *row = find_row(importer, view->name);
  instr->name = row ? row->name : ir_op_name(op);
  instr->location = view->location;
  instr->identity = op.ptr;
  instr->attributes = all_attributes(importer, op);
  if (row)
    import_row(importer, instr, row);
  import_registers(importer, op, view, instr);
  instr->region_count = view->region_count;
  if (instr->region_count && importer->depth >= MAX_IMPORT_DEPTH) {
    instr->region_count = 0;
    import_refuse(importer, instr, "nested deeper than %d regions", MAX_IMPORT_DEPTH);
    return;
  }
  if (instr->region_count) {
    Region *regions = ARENA_NEW(importer->arena, Region, instr->region_count);
    for (uint32_t i = 0; i < instr->region_count; i++)
      regions[i] = import_region(importer, mlirOperationGetRegion(op, i), instr);
    instr->regions = regions;
  }
  if (!row || !row->run) {
    import_refuse(importer, instr, "%s", "");
    return;
  }
  if (!refuse_for_types(importer, instr) && row->import)
    row->import(importer, op, instr);
  const char *unknown = view->has_dictionary && instr->row ? harmless_find_exception(op) : NULL;
  if (unknown)
    import_refuse(importer, instr, "with the attribute %s", unknown);
  if (importer->types->layout.index_width != 64 && instr->row)
    narrow_index_wrap(importer, instr);
  if (instr->traits & TRAIT_MEMORY)
    note_access(importer->function, instr);
}

// So that fuel bounds time, also in a loop over vectors of thousands of lanes.
static uint64_t lane_steps(const Type *type) {
  enum { FREE_LANES = 64, LANES_A_STEP = 4 };
  return type->kind == TYPE_VECTOR && type->cells > FREE_LANES ? type->cells / LANES_A_STEP : 0;
}

static uint64_t extra_steps(const Instr *instr) {
  uint64_t steps = 0;
  for (uint32_t i = 0; i < instr->operand_count; i++)
    steps += lane_steps(instr->operands[i].type);
  for (uint32_t i = 0; i < instr->result_count; i++)
    steps += lane_steps(instr->results[i].type);
  return steps;
}

static void import_block(Importer *importer, MlirBlock source, Block *block, const Instr *parent) {
  block->instr_count = shim_block_op_count(source);
  Instr *instr = ARENA_NEW(importer->arena, Instr, block->instr_count);
  block->instrs = instr;
  Block *outer = importer->block;
  importer->block = block;
  ShimOpView view;
  for (MlirOperation op = mlirBlockGetFirstOperation(source); op.ptr; op = view.next) {
    shim_view_op(op, &view);
    instr->parent = parent;
    if (!view.next.ptr)
      import_successors(importer, op, instr);
    import_op(importer, op, &view, instr);
    block->extra_steps += extra_steps(instr++);
  }
  import_since(importer, importer->types->since);
  importer->block = outer;
}

static void declare_block(Importer *importer, MlirBlock source, Block *block) {
  map_slot(&importer->blocks, pointer_key(source.ptr))->pointer = block;
  block->id = importer->program->block_count++;
  block->argument_count = (uint32_t)mlirBlockGetNumArguments(source);
  Register *arguments = ARENA_NEW(importer->arena, Register, block->argument_count);
  for (uint32_t i = 0; i < block->argument_count; i++)
    import_value(importer, mlirBlockGetArgument(source, i), (MlirType){0}, &arguments[i]);
  block->arguments = arguments;
}

static Region import_region(Importer *importer, MlirRegion source, const Instr *parent) {
  uint32_t count = 0;
  FOR_EACH_BLOCK (block, source)
    count++;
  Block *blocks = ARENA_NEW(importer->arena, Block, count), *next = blocks;
  FOR_EACH_BLOCK (block, source)
    declare_block(importer, block, next++);
  importer->function->loop_count += parent && (parent->traits & TRAIT_LOOP);
  importer->depth++;
  next = blocks;
  FOR_EACH_BLOCK (block, source)
    import_block(importer, block, next++, parent);
  importer->depth--;
  return (Region){blocks, count};
}

static bool has_other_layout(const Importer *importer, MlirOperation op) {
  while (!mlirOperationIsNull(op = mlirOperationGetParentOperation(op))) {
    MlirAttribute stated = ir_attr(op, "dlti.dl_spec");
    if (!mlirAttributeIsNull(stated))
      return stated.ptr != importer->types->layout.specification.ptr;
  }
  return false;
}

static void import_body(Importer *importer, const PendingBody *pending) {
  Function *function = importer->function = pending->function;
  importer->scope = pending->scope;
  map_clear(&importer->registers);
  map_clear(&importer->blocks);
  importer->types->since = 0;
  function->first_block = importer->program->block_count;
  function->body = import_region(importer, mlirOperationGetRegion(pending->op, 0), NULL);
  function->block_count = importer->program->block_count - function->first_block;
  if (function->body.blocks->instr_count && has_other_layout(importer, pending->op))
    import_refuse(importer, (Instr *)function->body.blocks->instrs,
                  "in a nested module with a data layout of its own");
}

// A context interns its strings, so equal names have equal addresses.
static uint64_t symbol_key(const Importer *importer, const char *interned_name) {
  return hash_combine(importer->scope, pointer_key(interned_name));
}

static const char *declare_symbol(Importer *importer, MlirOperation op, Map *symbols,
                                  void *symbol) {
  const char *name = ir_symbol_name(op);
  name = name ? name : "";
  map_slot(symbols, symbol_key(importer, name))->pointer = symbol;
  return *importer->prefix ? arena_printf(importer->arena, "%s%s", importer->prefix, name) : name;
}

static bool is_public(MlirOperation op) {
  MlirAttribute visibility = ir_attr(op, "sym_visibility");
  return mlirAttributeIsNull(visibility) || !mlirAttributeIsAString(visibility) ||
         ir_ref_is(mlirStringAttrGetValue(visibility), "public");
}

static bool queue_body(Importer *importer, MlirOperation op, Function *function) {
  if (mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0))))
    return false;
  LIST_PUSH(importer->bodies, (PendingBody){function, op, importer->scope});
  return true;
}

Function *import_declare_function(Importer *importer, MlirOperation op) {
  Function *function = ARENA_NEW(importer->arena, Function, 1);
  function->name = declare_symbol(importer, op, &importer->functions, function);
  function->index = (uint32_t)importer->function_list.count;
  function->is_public = is_public(op);
  function->attributes = all_attributes(importer, op);
  function->signature = mlirTypeAttrGetValue(ir_attr(op, "function_type"));
  LIST_PUSH(importer->function_list, function);
  if (!queue_body(importer, op, function))
    function->row = find_function_row(importer, ir_symbol_name(op));
  function->refusal = harmless_find_exception(op);
  return function;
}

Global *import_declare_global(Importer *importer, MlirOperation op) {
  Global *global = ARENA_NEW(importer->arena, Global, 1);
  global->name = declare_symbol(importer, op, &importer->globals, global);
  global->index = (uint32_t)importer->global_list.count;
  global->is_public = is_public(op);
  global->attributes = all_attributes(importer, op);
  global->is_constant = !mlirAttributeIsNull(ir_attr(op, "constant"));
  global->is_refused = harmless_find_exception(op) != NULL;
  LIST_PUSH(importer->global_list, global);
  return global;
}

const Function *import_initializer(Importer *importer, MlirOperation op) {
  Function *function = ARENA_NEW(importer->arena, Function, 1);
  function->name = "an initializer";
  return queue_body(importer, op, function) ? function : NULL;
}

void import_declare_alias(Importer *importer, MlirOperation op, MlirAttribute aliasee) {
  Alias *alias = ARENA_NEW(importer->arena, Alias, 1);
  *alias = (Alias){aliasee, aliasee.ptr ? NULL : import_initializer(importer, op)};
  declare_symbol(importer, op, &importer->aliases, alias);
}

void import_implicit(Importer *importer, const char *interned_name) {
  LIST_PUSH(importer->implicit, symbol_key(importer, interned_name));
}

static void *find_key(const Map *symbols, uint64_t key) {
  MapValue *known = map_find(symbols, key);
  return known ? known->pointer : NULL;
}

// Looks through aliases.
static void *find_symbol(Importer *importer, const Map *symbols, MlirAttribute reference) {
  for (size_t hops = 0; hops <= importer->aliases.count; hops++) {
    if (mlirAttributeIsNull(reference) || !mlirAttributeIsAFlatSymbolRef(reference))
      return NULL;
    uint64_t key = symbol_key(importer, mlirFlatSymbolRefAttrGetValue(reference).data);
    const Alias *alias = find_key(&importer->aliases, key);
    if (!alias || !alias->aliasee.ptr)
      return find_key(symbols, key);
    import_since(importer, 2);
    reference = alias->aliasee;
  }
  return NULL;
}

static void mention(Importer *importer, const Mention **list, const Function *function,
                    const Global *global) {
  if (function || global)
    *list = arena_copy(importer->arena, &(Mention){function, global, *list}, sizeof(Mention));
}

const Function *import_find_function(Importer *importer, MlirAttribute reference) {
  const Function *function = find_symbol(importer, &importer->functions, reference);
  mention(importer, &importer->function->mentions, function, NULL);
  return function;
}

const Global *import_find_global(Importer *importer, MlirAttribute reference) {
  const Global *global = find_symbol(importer, &importer->globals, reference);
  mention(importer, &importer->function->mentions, NULL, global);
  return global;
}

const Function *import_find_alias(Importer *importer, MlirAttribute reference) {
  const Alias *alias = find_symbol(importer, &importer->aliases, reference);
  mention(importer, &importer->function->mentions, alias ? alias->value : NULL, NULL);
  return alias ? alias->value : NULL;
}

// Symbols in a nested module are named "module::symbol"; a nameless module goes by its number.
static void declare_symbols(Importer *importer, MlirOperation module, const char *prefix) {
  unsigned nested_count = 0;
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(mlirOperationGetRegion(module, 0))) {
    importer->scope = pointer_key(module.ptr);
    importer->prefix = prefix;
    const OpDef *row = find_row(importer, mlirOperationGetName(op));
    if (row && (row->traits & TRAIT_SYMBOL)) {
      row->import(importer, op, NULL);
    } else if (ir_op_is(op, "builtin.module")) {
      const char *name = ir_symbol_name(op);
      nested_count++;
      declare_symbols(importer, op,
                      name ? arena_printf(importer->arena, "%s%s::", prefix, name)
                           : arena_printf(importer->arena, "%s%u::", prefix, nested_count));
    }
  }
}

static int by_name(const void *left, const void *right) {
  return strcmp((*(Function *const *)left)->name, (*(Function *const *)right)->name);
}

static void list_symbols(Importer *importer, Program *program) {
  program->function_count = (uint32_t)importer->function_list.count;
  program->functions = arena_copy(importer->arena, importer->function_list.items,
                                  program->function_count * sizeof(Function *));
  program->global_count = (uint32_t)importer->global_list.count;
  program->globals = arena_copy(importer->arena, importer->global_list.items,
                                program->global_count * sizeof(Global *));
  program_sort_globals(importer->arena, program);
  for (const uint64_t *key = importer->implicit.items; importer->implicit.count;
       importer->implicit.count--, key++)
    mention(importer, &program->implicit, find_key(&importer->functions, *key),
            find_key(&importer->globals, *key));
  program->defined = ARENA_NEW(importer->arena, Function *, program->function_count);
  program->addressed = ARENA_NEW(importer->arena, Function *, program->addressed_count);
  for (uint32_t i = 0; i < program->function_count; i++) {
    Function *function = program->functions[i];
    if (function->body.block_count)
      program->defined[function->defined_index = program->defined_count++] = function;
    if (function->addressed)
      program->addressed[function->addressed - 1] = function;
  }
  program->by_name =
      arena_copy(importer->arena, program->defined, program->defined_count * sizeof(Function *));
  if (program->defined_count > 1)
    qsort(program->by_name, program->defined_count, sizeof(Function *), by_name);
}

const Program *import_module(Importer *importer, TypeTable *types, Arena *arena,
                             MlirOperation module) {
  Program *program = ARENA_NEW(arena, Program, 1);
  program->layout = &types->layout;
  if (types->layout.kind == LAYOUT_ASSUMED)
    program->notice = "the module states no data layout, so alignments are MLIR's defaults (i64 is "
                      "aligned to 4 bytes), which need not be those of native code";
  importer->arena = arena;
  importer->types = types;
  importer->program = program;
  importer->function_list.count = importer->global_list.count = importer->bodies.count = 0;
  map_clear(&importer->functions);
  map_clear(&importer->globals);
  map_clear(&importer->aliases);
  declare_symbols(importer, module, "");
  for (size_t i = 0; i < importer->bodies.count; i++)
    import_body(importer, &importer->bodies.items[i]);
  list_symbols(importer, program);
  return program;
}

void import_free(Importer *importer) {
  Map *maps[] = {&importer->registers, &importer->blocks,  &importer->functions,
                 &importer->globals,   &importer->op_rows, &importer->keyword_flags,
                 &importer->aliases};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    map_free(maps[i]);
  LIST_FREE(importer->function_list);
  LIST_FREE(importer->global_list);
  LIST_FREE(importer->bodies);
  LIST_FREE(importer->implicit);
}
