// The module's functions: the entry, private helpers, and external declarations.
#include "generators/core/core.h"

#include <stdio.h>

enum { HELPER_SHARE = 8, MIN_SIZE_FOR_HELPERS = 24, MAX_CALL_DEPTH = 2 };

const Feature feature_slot_arguments = {.name = "slot-arguments",
                                        .summary = "memory passed to the entry, perhaps aliased",
                                        .percent = 35};

bool gen_symbol(Gen *gen, const char *prefix, uint64_t key, char name[NAME_SIZE]) {
  MapValue *symbol = map_slot(&gen->symbols, hash_combine(hash_bytes(prefix, strlen(prefix)), key));
  bool is_new = !symbol->number;
  if (is_new)
    symbol->number = gen->symbols.count;
  snprintf(name, NAME_SIZE, "%s%u", prefix, (unsigned)symbol->number);
  return is_new;
}

static MlirOperation add_function(Gen *gen, const char *name, const GenTypes *parameters,
                                  const GenTypes *results, bool is_public) {
  MlirBlock block = gen->builder.block;
  gen->builder.block = gen->module_body;
  MlirOperation function = gen->spelling->function(gen, name, parameters, results, is_public);
  gen->builder.block = block;
  return function;
}

GenValues gen_call(Gen *gen, const char *name, const GenValues *arguments,
                   const GenTypes *results) {
  return build_results(gen->spelling->call(gen, name, arguments, results), results);
}

GenValue gen_call_external(Gen *gen, const char *prefix, GenValue argument, const GenType *result) {
  char name[NAME_SIZE];
  GenTypes results = {result != NULL, {result}};
  uint64_t key = hash_combine(pointer_key(argument.type), pointer_key(result));
  if (gen_symbol(gen, prefix, key, name))
    add_function(gen, name, &(GenTypes){1, {argument.type}}, &results, false);
  return gen_call(gen, name, &(GenValues){1, {argument}}, &results).items[0];
}

static bool emit_external_value(Gen *gen, unsigned budget) {
  (void)budget;
  if (gen->frame.is_isolated)
    return false;
  GenValue argument = gen_fresh(gen, gen_pick_type(gen));
  gen_observe(gen, gen_call_external(gen, "input", argument, gen->builder.i32));
  return true;
}
const Feature feature_external_values = {"external-values", "values that external calls return", 20,
                                         1, emit_external_value};

static bool emit_helper_call(Gen *gen, unsigned budget) {
  (void)budget;
  if (!gen->helper_count || gen->frame.is_isolated)
    return false;
  const GenHelper *helper = &gen->helpers[gen_below(gen, gen->helper_count)];
  GenValues arguments = {1, {gen_ready_slot(gen, helper->layout)->address}};
  build_push_value(&arguments, gen_fresh(gen, gen->builder.i32));
  GenValues results = gen_call(gen, helper->name, &arguments, &helper->results);
  gen_digest(gen, results.items[0]);
  for (unsigned i = 1; i < results.count; i++)
    gen_observe(gen, results.items[i]);
  return true;
}
const Feature feature_helpers = {"helpers", "slots passed to private functions", 25, 3,
                                 emit_helper_call};

// Parameters are slots, then numbers with an i32 first, then the model's extra one.
typedef struct {
  const char *name;
  bool is_entry;
  GenTypes layouts, numbers;
  const GenType *extra;
} Signature;

static GenTypes parameter_types(Gen *gen, const Signature *signature) {
  GenTypes types = {0};
  for (unsigned i = 0; i < signature->layouts.count; i++)
    build_push_type(&types, gen->profile->address_type(gen, signature->layouts.items[i]));
  for (unsigned i = 0; i < signature->numbers.count; i++)
    build_push_type(&types, signature->numbers.items[i]);
  if (signature->extra)
    build_push_type(&types, signature->extra);
  return types;
}

static void bind_parameters(Gen *gen, const Signature *signature, const GenValues *arguments) {
  const GenValue *argument = arguments->items;
  for (unsigned i = 0; i < signature->layouts.count; i++)
    gen_adopt_slot(gen, *argument++, signature->layouts.items[i], ORIGIN_OUTSIDE);
  for (unsigned i = 0; i < signature->numbers.count; i++)
    gen_remember(gen, *argument++);
  if (signature->extra)
    gen->function.extra = *argument;
}

static void enter_function(Gen *gen, GenCallee *callee, const RegionPlan *plan, bool is_entry) {
  MlirOperation op = add_function(gen, callee->name, &plan->parameters, &callee->results, is_entry);
  callee->nest = gen_open_region(gen, op, 0, &(RegionPlan){.parameters = plan->parameters});
  callee->caller = gen->function;
  callee->constants = gen->constants;
  // A helper may be called from the innermost loop, so its own loops are few.
  gen->frame = (GenFrame){.terminator = gen->spelling->function_return,
                          .yields = plan->yields,
                          .multi_block = true,
                          .trips = is_entry ? 1 : gen->profile->trip_limit / 8,
                          .first_pending = gen->pending.count};
  gen->scope = (GenScope){0};
  gen->function =
      (GenFunction){.is_entry = is_entry,
                    .suspended = callee->caller.suspended + (callee->caller.digest != NULL),
                    .entry_block = gen->builder.block};
  gen->constants = (Map){0};
}

static void leave_function(Gen *gen, const GenCallee *callee) {
  gen_leave_region(gen, &callee->nest);
  map_free(&gen->constants);
  gen->constants = callee->constants;
  gen->function = callee->caller;
}

GenCallee gen_open_function(Gen *gen, const char *prefix, const GenValues *arguments,
                            const GenTypes *results) {
  GenCallee callee = {.results = *results};
  gen_symbol(gen, prefix, gen->symbols.count, callee.name);
  enter_function(gen, &callee, &(RegionPlan){.parameters = build_types_of(arguments)}, false);
  return callee;
}

void gen_close_function(Gen *gen, GenCallee *callee, const GenValues *returned) {
  build_plain(&gen->builder, gen->spelling->function_return, returned);
  leave_function(gen, callee);
}

// Its first result is the digest.
static GenCallee define_function(Gen *gen, const Signature *signature, unsigned budget) {
  Builder *builder = &gen->builder;
  size_t end = builder->op_count + budget;
  RegionPlan plan = {.parameters = parameter_types(gen, signature)};
  GenCallee callee = {.results = {1, {builder->i64}}};
  snprintf(callee.name, NAME_SIZE, "%s", signature->name);
  if (!gen->spelling->single_result && gen_chance(gen, 50)) {
    build_push_type(&plan.yields, build_lane_type(gen_pick_type(gen)));
    build_push_type(&callee.results, plan.yields.items[0]);
  }
  enter_function(gen, &callee, &plan, signature->is_entry);
  bind_parameters(gen, signature, &callee.nest.arguments);
  gen->function.digest =
      gen_describe_slot(gen, gen->profile->open_digest(gen),
                        gen->profile->single_layout(gen, builder->i64), ORIGIN_LOCAL);
  if (gen->profile->begin_function)
    gen->profile->begin_function(gen);
  unsigned most_slots = gen->profile->most_first_slots ? gen->profile->most_first_slots : 4;
  unsigned slots = signature->is_entry ? 1 + gen_below(gen, most_slots) : 0;
  for (unsigned i = 0; i < slots && builder->op_count + budget / 2 < end; i++)
    gen_new_slot(gen);
  gen_statements(gen, end > builder->op_count ? (unsigned)(end - builder->op_count) : 1);
  gen_exit_region(gen, NULL);
  leave_function(gen, &callee);
  return callee;
}

static const Feature feature_uncalled = {
    .name = "uncalled-functions", .summary = "functions that nothing calls", .percent = 30};
static const Feature feature_twins = {
    .name = "twin-functions", .summary = "functions that differ in name only", .percent = 15};

// Goes on with a copy of the function, under a new name.
static void make_twin(Gen *gen, GenCallee *callee) {
  MlirBlock body = mlirBlockArgumentGetOwner(callee->nest.arguments.items[0].mlir);
  MlirOperation twin = mlirOperationClone(mlirBlockGetParentOperation(body));
  gen_symbol(gen, "twin", gen->symbols.count, callee->name);
  mlirOperationSetInherentAttributeByName(twin, ir_ref("sym_name"),
                                          build_string_attr(&gen->builder, callee->name));
  mlirBlockAppendOwnedOperation(gen->module_body, twin);
}

static void call_and_observe(Gen *gen, const Signature *signature, const GenCallee *callee) {
  GenValues arguments = {0};
  if (signature->layouts.count)
    build_push_value(&arguments, gen_ready_slot(gen, signature->layouts.items[0])->address);
  for (unsigned i = 0; i < signature->numbers.count; i++)
    build_push_value(&arguments, gen_fresh(gen, signature->numbers.items[i]));
  GenValues results = gen_call(gen, callee->name, &arguments, &callee->results);
  for (unsigned i = 0; i < results.count; i++)
    if (!gen_chance(gen, 25))
      (i ? gen_observe : gen_digest)(gen, results.items[i]);
}

// The function's statements may do the same, and need not use every argument.
static bool emit_new_function(Gen *gen, unsigned budget) {
  if (gen->frame.is_isolated || gen->function.suspended >= MAX_CALL_DEPTH ||
      !gen_can_nest(gen, budget / 2, 1))
    return false;
  char name[NAME_SIZE];
  gen_symbol(gen, "callee", gen->symbols.count, name);
  Signature signature = {.name = name, .numbers = {1, {gen->builder.i32}}};
  if (gen_chance(gen, 65))
    build_push_type(&signature.layouts, gen_pick_layout(gen));
  for (unsigned left = gen_below(gen, 4); left; left--)
    build_push_type(&signature.numbers, gen_pick_type(gen));
  GenCallee callee = define_function(gen, &signature, 6 + gen_share(gen, budget));
  if (gen_uses(gen, &feature_uncalled, 30))
    return true;
  call_and_observe(gen, &signature, &callee);
  bool has_twin = gen_uses(gen, &feature_twins, 60);
  if (has_twin)
    make_twin(gen, &callee);
  if (has_twin || gen_chance(gen, 35))
    call_and_observe(gen, &signature, &callee);
  return true;
}
static const Feature feature_call_graphs = {
    "call-graphs", "private functions that call others, with dead arguments and results", 5, 6,
    emit_new_function};
const Feature *const call_features[] = {&feature_call_graphs, &feature_uncalled, &feature_twins,
                                        NULL};

static void define_helper(Gen *gen, unsigned budget) {
  GenHelper *helper = &gen->helpers[gen->helper_count];
  gen_symbol(gen, "helper", gen->helper_count, helper->name);
  helper->layout = gen_pick_layout(gen);
  Signature signature = {
      .name = helper->name, .layouts = {1, {helper->layout}}, .numbers = {1, {gen->builder.i32}}};
  helper->results = define_function(gen, &signature, budget).results;
  gen->helper_count++;
}

static void define_entry(Gen *gen, unsigned budget) {
  Signature signature = {
      .name = GENERATED_ENTRY, .is_entry = true, .numbers = {1, {gen->builder.i32}}};
  for (unsigned i = 0; i < 2 && gen_uses(gen, &feature_slot_arguments, 75); i++) {
    const GenType *layout = gen_pick_layout(gen);
    if (gen->profile->suits_entry(layout))
      build_push_type(&signature.layouts, layout);
  }
  for (unsigned left = gen_below(gen, 4); left; left--)
    build_push_type(&signature.numbers,
                    gen_chance(gen, 35) ? gen->builder.i1 : build_lane_type(gen_pick_type(gen)));
  if (gen->profile->extra_parameter)
    signature.extra = gen->profile->extra_parameter(gen);
  define_function(gen, &signature, budget);
}

void gen_functions(Gen *gen, unsigned size) {
  gen_pick_palette(gen);
  gen->layouts.count = 0;
  for (int left = gen_between(gen, 1, 3); left > 0; left--)
    build_push_type(&gen->layouts, gen->profile->pick_layout(gen));
  if (gen->profile->begin_module)
    gen->profile->begin_module(gen);
  unsigned budget = size - (size < 100 ? size : 100) * gen->profile->overhead / 100;
  if (size >= MIN_SIZE_FOR_HELPERS && gen_has(gen, &feature_helpers))
    for (int left = gen_between(gen, 1, MAX_HELPERS); left > 0; left--)
      define_helper(gen, budget / HELPER_SHARE);
  size_t spent = gen->builder.op_count;
  define_entry(gen, spent < budget / 2 ? budget - (unsigned)spent : budget / 2);
}
