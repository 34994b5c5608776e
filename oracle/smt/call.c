#include "oracle/smt/call.h"

#include "oracle/interp/call.h"
#include "oracle/interp/contract.h"
#include "oracle/interp/control.h"
#include "oracle/smt/access.h"
#include "oracle/smt/arguments.h"
#include "oracle/smt/effect.h"
#include "oracle/smt/flow.h"
#include "oracle/smt/write_log.h"

#define PROMISES "arg_attrs res_attrs memory_effects no_unwind will_return "
#define HINTS "no_inline always_inline inline_hint inline_attr "

const char call_attributes[] = PROMISES HINTS
    "callee var_callee_type CConv=<ccc> TailCallKind=<none> op_bundle_sizes=<i32> op_bundle_tags "
    "fastmath fastmathFlags procedure_attrs";

static const char function_attributes[] = PROMISES HINTS
    "function_type CConv=<ccc> linkage visibility_ unnamed_addr dso_local comdat alignment section "
    "passthrough optimize_none frame_pointer uwtable_kind target_cpu tune_cpu target_features "
    "llvm.emit_c_interface fir.bindc_name fir.internal_name fir.runtime fir.io";

// What promise_apply sees to, and what binds no target. The source may break any other for free.
enum {
  CHECKED = PARAMETER_DEFINED | PARAMETER_NON_NULL | PARAMETER_OR_NULL | PARAMETER_RANGE |
            PARAMETER_DUMMY | PARAMETER_OPTIONAL | PARAMETER_ANY_STRIDE,
};

static void refuse_promise(Encoder *encoder, unsigned promises) {
  if (encoder->is_target && promises)
    encoder_lose(encoder, encoder_truth(encoder, true),
                 "with its promises about memory or effects");
}

static Term is_null(const Scalar *pointer) {
  return bv_and(bv_equals(pointer->object, 0), bv_equals(pointer->bits, 0));
}

static Scalar promise_lane(Encoder *encoder, const Parameter *parameter, const Type *type,
                           Scalar lane) {
  Term broken = encoder_truth(encoder, false), bits = lane.bits;
  bool is_pointer = type->kind == TYPE_POINTER;
  if (type->kind == TYPE_INTEGER && (parameter->promises & PARAMETER_RANGE))
    broken = bv_ule(bv_like(bits, parameter->high - parameter->low),
                    bv_sub(bits, bv_like(bits, parameter->low)));
  if (is_pointer && (parameter->promises & PARAMETER_NON_NULL))
    broken = is_null(&lane);
  if (is_pointer && parameter->align > 1)
    broken = bv_or(broken,
                   bv_not(bv_or(is_null(&lane),
                                allocation_is_aligned(encoder, allocation_resolve(encoder, &lane),
                                                      parameter->align))));
  if (!bv_never(broken))
    lane.doubt = bv_or(lane.doubt, is_pointer ? bv_any(lane.undef) : scalar_is_vague(&lane));
  lane = scalar_break(lane, broken);
  if (parameter->promises & PARAMETER_DEFINED)
    encoder_require(encoder, &lane);
  return lane;
}

static void require_dereferenceable(Encoder *encoder, const Parameter *parameter,
                                    const Scalar *pointer) {
  bool may_be_null = parameter->promises & PARAMETER_OR_NULL;
  State outer =
      flow_enter(encoder, may_be_null ? bv_not(is_null(pointer)) : encoder_truth(encoder, true));
  size_t touches = encoder->touches.count;
  access_check(encoder, pointer, encoder_word(encoder, (int64_t)parameter->size), 0, ACCESS_READ);
  encoder->touches.count = touches;
  encoder->state.guard = outer.guard;
}

// As parameter_apply. `cells` is null on a path that no run takes.
static Scalars promise_apply(Encoder *encoder, const Parameter *parameter, const Type *type,
                             Scalars cells) {
  if (!cells || (!parameter->promises && !parameter->align && !parameter->size))
    return cells;
  Scalar *kept = encoder_new_cells(encoder, type);
  for (uint32_t i = 0; i < type->cells; i++)
    kept[i] = promise_lane(encoder, parameter, type_of_cell(type, i), cells[i]);
  if (type->kind == TYPE_POINTER && parameter->size)
    require_dereferenceable(encoder, parameter, kept);
  return kept;
}

// One call, with the contracts of the op and of the callee. Each may be null.
typedef struct {
  const Function *callee;
  const Contract *contracts[2];
  const Register *operands, *results;
  uint32_t operand_count, result_count;
  Scalars *arguments;
} Invocation;

static void promise_arguments(Encoder *encoder, const Invocation *call) {
  for (unsigned side = 0; side < 2; side++)
    for (uint32_t i = 0; i < call->operand_count; i++)
      call->arguments[i] = promise_apply(encoder, contract_parameter(call->contracts[side], i),
                                         call->operands[i].type, call->arguments[i]);
}

static void promise_result(Encoder *encoder, const Invocation *call, Scalars *results) {
  for (unsigned side = 0; side < 2 && call->result_count; side++) {
    const Contract *contract = call->contracts[side];
    if (!contract)
      continue;
    refuse_promise(encoder, contract->result.promises & ~CHECKED);
    *results = promise_apply(encoder, &contract->result, call->results->type, *results);
  }
}

// What is left unchecked: of the call itself, then of each argument.
static unsigned *list_promises(Encoder *encoder, const Invocation *call) {
  unsigned *promises = ARENA_NEW(&encoder->world->arena, unsigned, call->operand_count + 1);
  for (unsigned side = 0; side < 2; side++) {
    promises[0] |= call->contracts[side] ? call->contracts[side]->never : 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
      const Parameter *parameter = contract_parameter(call->contracts[side], i);
      promises[i + 1] |= (parameter->promises & ~CHECKED) | (unsigned)parameter->by_value << 31;
    }
  }
  return promises;
}

static void check_function(Encoder *encoder, const Function *function) {
  const char *name =
      encoder_unknown_attribute(encoder->world, function->attributes, function_attributes);
  name = function->refusal ? function->refusal : name;
  if (name)
    encoder_lose(encoder, encoder_truth(encoder, true),
                 arena_printf(&encoder->world->arena, "with the attribute '%s' of @%s", name,
                              function->name));
}

// The target may keep what the source's function said of unwinding, and of its own arguments.
static void check_promises(Encoder *encoder, const Invocation *call) {
  const Function *model =
      program_find_function(encoder->world->machines[0]->program, call->callee->name);
  const Contract *granted = model ? model->contract : NULL;
  const unsigned *promises = list_promises(encoder, call);
  refuse_promise(encoder, promises[0] & ~(granted ? granted->never & NEVER_UNWINDS : 0));
  for (uint32_t i = 0; i < call->operand_count; i++) {
    bool is_distinct = !encoder->call && contract_parameter(granted, i)->distinct;
    refuse_promise(encoder, promises[i + 1] << 1 >> 1 & ~(is_distinct ? PARAMETER_NO_ALIAS : 0));
  }
}

static Scalars pass_by_value(Encoder *encoder, const Invocation *call, uint32_t index) {
  const Parameter *parameter = contract_parameter(call->contracts[1], index);
  parameter = parameter->by_value ? parameter : contract_parameter(call->contracts[0], index);
  if (!parameter->by_value)
    return call->arguments[index];
  const Type *pointee = parameter->pointee;
  if (!encoder_knows_type(encoder->world, pointee))
    encoder_refuse(encoder, "with a byval argument of this type");
  Scalar *copy = encoder_new_cells(encoder, &type_word);
  *copy = allocation_make(encoder, OBJECT_STACK, pointee, encoder_word(encoder, 1),
                          parameter->align ? parameter->align : pointee->align, PLANE_UNDEF);
  access_copy(encoder, copy, 0, call->arguments[index], 0,
              encoder_word(encoder, (int64_t)pointee->stride), true);
  return copy;
}

static void require_same_types(Encoder *encoder, const Register *a, const Register *b,
                               uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (a[i].type != b[i].type &&
        !(type_is_scalar(a[i].type) && a[i].type->kind == b[i].type->kind &&
          a[i].type->width == b[i].type->width))
      encoder_refuse(encoder, "with a type that is not its callee's");
}

// Recursion counts against the bound where it depends on the input.
static bool is_too_deep(const Encoder *encoder, const Function *callee) {
  unsigned depth = 0;
  Term guard = encoder->state.guard;
  for (const Call *outer = encoder->call; outer; outer = outer->caller) {
    if (outer->function == callee) {
      depth += outer->guard != guard;
      guard = outer->guard;
    }
  }
  return depth > encoder->bound;
}

static Scalars *call_defined(Encoder *encoder, const Invocation *call) {
  const Function *callee = call->callee;
  const Block *entry = callee->body.blocks;
  const Instr *end = function_find_return(callee);
  if (entry->argument_count != call->operand_count ||
      (end && end->operand_count != call->result_count))
    encoder_refuse(encoder, "with a type that is not its callee's");
  require_same_types(encoder, call->operands, entry->arguments, call->operand_count);
  require_same_types(encoder, call->results, end ? end->operands : NULL,
                     end ? call->result_count : 0);
  if (is_too_deep(encoder, callee)) {
    encoder_cut(encoder, encoder_truth(encoder, true));
    return ARENA_NEW(&encoder->world->arena, Scalars, call->result_count + 1);
  }
  check_promises(encoder, call);
  encoder_spend(encoder, callee->frame_cells / 8);
  Scalars *frame = encoder->frame;
  Call activation = {callee, encoder->call, encoder->state.guard};
  StackMark mark = allocation_mark(encoder);
  encoder->frame = ARENA_NEW(&encoder->world->arena, Scalars, callee->frame_cells + 1);
  encoder->call = &activation;
  for (uint32_t i = 0; i < call->operand_count; i++)
    encoder_set(encoder, &entry->arguments[i], pass_by_value(encoder, call, i));
  Scalars *results = flow_region(encoder, &callee->body, call->result_count);
  allocation_pop(encoder, mark, true);
  encoder->call = activation.caller;
  encoder->frame = frame;
  return results;
}

// The callee is taken to do anything at all, whatever it promises, and the same in both versions.
static Scalars *call_external(Encoder *encoder, const Invocation *call) {
  const unsigned *promises = list_promises(encoder, call);
  Scalars *results = ARENA_NEW(&encoder->world->arena, Scalars, call->result_count + 1);
  effect_add(encoder, (Effect){.kind = "a call",
                               .name = call->callee->name,
                               .registers = call->operands,
                               .values = call->arguments,
                               .results = results,
                               .value_count = call->operand_count,
                               .sees_memory = true,
                               .promises = promises});
  unsigned any = 0;
  for (uint32_t i = 0; i <= call->operand_count; i++)
    any |= promises[i] & ~(i ? 0 : NEVER_UNWINDS | NEVER_STAYS | NEVER_RETURNS);
  encoder_wild(encoder, encoder_truth(encoder, any));
  const Instr *site = encoder->current;
  if ((promises[0] & NEVER_RETURNS) ||
      (!(promises[0] & NEVER_STAYS) && site[1].run == run_unreachable))
    encoder->ended = bv_or(encoder->ended, encoder->state.guard);
  encoder->state.memory =
      write_log_yield(encoder, encoder->state.memory, !call->callee->leaves_memory_alone);
  for (uint32_t i = 0; i < call->result_count; i++)
    results[i] = effect_result(encoder, call->results[i].type, i);
  return arena_copy(&encoder->world->arena, (const void *)results,
                    (call->result_count + 1) * sizeof(Scalars));
}

static Scalars *invoke(Encoder *encoder, const Invocation *call) {
  check_function(encoder, call->callee);
  promise_arguments(encoder, call);
  Scalars *results = (call->callee->body.block_count ? call_defined : call_external)(encoder, call);
  promise_result(encoder, call, results);
  return results;
}

static Invocation invocation_of(Encoder *encoder, const Instr *instr, const Function *callee,
                                uint32_t first) {
  uint32_t count = instr->operand_count - first;
  return (Invocation){callee,
                      {instr->wrapping ? instr->wrapping->promises.contract : NULL,
                       callee ? callee->contract : NULL},
                      instr->operands + first,
                      instr->results,
                      count,
                      instr->result_count,
                      encoder_get_all(encoder, instr->operands + first, count)};
}

static void encode_call(Encoder *encoder, const Instr *instr) {
  bool is_direct = instr->run == run_call;
  const Function *callee = is_direct ? instr->data : NULL;
  if (!is_direct) {
    Scalars pointer = encoder_operand(encoder, instr, 0);
    encoder_require(encoder, pointer);
    callee = bv_never(pointer->bits) ? arguments_function_at(encoder, pointer->object) : NULL;
  }
  if (!callee || callee->row)
    encoder_refuse(encoder, "with this callee");
  Invocation call = invocation_of(encoder, instr, callee, !is_direct);
  encoder_set_all(encoder, instr->results, invoke(encoder, &call), instr->result_count);
}

void call_keep_promises(Encoder *encoder, const Instr *instr, Encode *encode) {
  if (encode == encode_call) {
    encode(encoder, instr);
    return;
  }
  Invocation call = invocation_of(encoder, instr, NULL, 0);
  Scalars *plain = encoder_get_all(encoder, call.operands, call.operand_count);
  const unsigned *promises = list_promises(encoder, &call);
  for (uint32_t i = 0; i <= call.operand_count; i++)
    refuse_promise(encoder, promises[i] & ~(i ? 0 : NEVER_UNWINDS));
  promise_arguments(encoder, &call);
  encoder_set_all(encoder, call.operands, call.arguments, call.operand_count);
  encode(encoder, instr);
  encoder_set_all(encoder, call.operands, plain, call.operand_count);
  Scalars *results = encoder_get_all(encoder, call.results, call.result_count);
  promise_result(encoder, &call, results);
  encoder_set_all(encoder, call.results, results, call.result_count);
}

void call_entry(Encoder *encoder) {
  const Function *function = encoder->world->entries[encoder->is_target];
  const Block *entry = function->body.blocks;
  const Instr *end = function_find_return(function);
  Invocation call = {function,
                     {NULL, function->contract},
                     entry->arguments,
                     end ? end->operands : NULL,
                     entry->argument_count,
                     end ? end->operand_count : 0,
                     arena_copy(&encoder->world->arena, (const void *)encoder->arguments,
                                (entry->argument_count + 1) * sizeof(Scalars))};
  Scalars *results = invoke(encoder, &call);
  for (uint32_t i = 0; i < call.result_count; i++)
    results[i] = results[i] ? results[i] : encoder_poison(encoder, call.results[i].type);
  for (uint32_t i = 0; i < entry->argument_count; i++)
    allocation_escape(encoder, allocation_start(encoder, FIRST_ARGUMENT + i).object);
  encoder->current = end;
  effect_end(encoder, (Effect){.kind = "the return",
                               .registers = call.results,
                               .values = results,
                               .value_count = call.result_count,
                               .sees_memory = true});
}

static void encode_address(Encoder *encoder, const Instr *instr) {
  const char *name = instr->run == run_global_address ? ((const Global *)instr->data)->name
                                                      : ((const Function *)instr->data)->name;
  if (instr->results->type->width != 64)
    encoder_refuse(encoder, "for a pointer that does not have 64 bits");
  encoder_set_scalar(encoder, instr->results, arguments_symbol(encoder, name));
}

const Encoding call_encodings[] = {
    {NULL, run_call, encode_call, call_attributes},
    {NULL, run_indirect_call, encode_call, call_attributes},
    {NULL, run_global_address, encode_address, "global_name symbol"},
    {NULL, run_function_address, encode_address, "global_name symbol value"},
    {0},
};
