#include "triage/reduce/reducer.h"

#include "support/shim.h"
#include "triage/reduce/edit.h"
#include "triage/reduce/respell.h"
#include "triage/reduce/weight.h"

// Compared in order. Each accepted candidate is smaller, so the search ends.
typedef struct {
  size_t weight, type_weight, length;
} Size;

typedef struct {
  const Predicate *predicate;
  MlirModule best;
  Ops ops; // inside it
  Text text;
  Respeller *respeller; // of the text; null until it is needed
  Size size;
  Map rejected;     // hashes of candidates
  bool has_aliases; // or resources, outside the module
  bool stopped;
} Reducer;

typedef enum { BY_RULE, BY_CHUNK, BY_FOCUS, BY_RESPELLING, BY_LAYOUT, BY_MODULE_ATTRIBUTE } Method;

// One sweep of one kind of change over the module, from its end to its start, so that a change
// does not move the places that are still to come.
typedef struct {
  Method method;
  const Rule *rule; // BY_RULE
  size_t chunk;     // BY_CHUNK: erase this many ops at a time
  bool is_final;    // BY_LAYOUT: no type will change after it
  bool keep_dead;   // do not erase what the change leaves unused
} Pass;

typedef struct {
  size_t place; // counts down; the place in hand is the one before it
  unsigned variant;
} Cursor;

static Size size_of(size_t weight, const Text *text) {
  // Longer by three letters, but the order that most readers expect.
  bool is_big_endian = strstr(text_string(text), "\"big\"") != NULL;
  return (Size){weight, respell_type_weight(text_string(text)) + is_big_endian, text->length};
}

static bool is_smaller(const Reducer *reducer, Size size, const Text *text) {
  if (size.weight != reducer->size.weight)
    return size.weight < reducer->size.weight;
  if (size.type_weight != reducer->size.type_weight)
    return size.type_weight < reducer->size.type_weight;
  if (size.length != reducer->size.length)
    return size.length < reducer->size.length;
  return strcmp(text_string(text), text_string(&reducer->text)) < 0;
}

static void adopt(Reducer *reducer, MlirModule module) {
  reducer->best = module;
  ops_list(mlirModuleGetOperation(module), &reducer->ops);
  respeller_destroy(reducer->respeller);
  reducer->respeller = NULL;
  text_clear(&reducer->text);
  ir_print_generic(mlirModuleGetOperation(module), &reducer->text);
  reducer->has_aliases = *reducer->text.data != '"' || strstr(reducer->text.data, "\n{-#");
  reducer->size = size_of(weight_of_module(mlirModuleGetOperation(module)), &reducer->text);
}

static uint64_t text_hash(const Text *text) {
  return hash_bytes(text->data, text->length);
}

static bool is_readable(MlirModule module) {
  Text text = {0};
  ir_print(mlirModuleGetOperation(module), &text);
  MlirModule copy = mlirModuleCreateParse(mlirModuleGetContext(module), ir_ref(text_string(&text)));
  text_free(&text);
  if (!mlirModuleIsNull(copy))
    mlirModuleDestroy(copy);
  return !mlirModuleIsNull(copy);
}

// A changed text is weighed only now. Some ops tie their types together in their syntax alone, and
// no verifier sees a mismatch.
static bool is_worse(const Reducer *reducer, const Pass *pass, MlirModule module) {
  bool retypes = pass->method == BY_RESPELLING || (pass->rule && pass->rule->retypes);
  return weight_of_module(mlirModuleGetOperation(module)) > reducer->size.weight ||
         (retypes && !is_readable(module) && is_readable(reducer->best));
}

// Reads the candidate back, so that the next ones start from just what the predicate saw.
static bool accept(Reducer *reducer, const Pass *pass, const Text *candidate) {
  MlirContext context = mlirModuleGetContext(reducer->best);
  MlirModule module =
      mlirModuleCreateParse(context, (MlirStringRef){candidate->data, candidate->length});
  // Printing may spell it otherwise, and then the same change must not be offered again.
  map_slot(&reducer->rejected, text_hash(candidate));
  if (mlirModuleIsNull(module))
    return false;
  if (is_worse(reducer, pass, module)) {
    mlirModuleDestroy(module);
    return false;
  }
  mlirModuleDestroy(reducer->best);
  adopt(reducer, module);
  reducer->predicate->on_smaller(reducer->predicate->owner, mlirModuleGetOperation(module));
  return true;
}

static const Respeller *respeller_of(Reducer *reducer) {
  if (!reducer->respeller)
    reducer->respeller = respeller_create(text_string(&reducer->text));
  return reducer->respeller;
}

static size_t place_count(Reducer *reducer, const Pass *pass) {
  switch (pass->method) {
  case BY_RULE: return reducer->ops.count;
  case BY_CHUNK: return (reducer->ops.count + pass->chunk - 1) / pass->chunk;
  case BY_FOCUS: return reducer->predicate->lines && reducer->predicate->lines->count;
  case BY_RESPELLING: return respell_place_count(respeller_of(reducer));
  case BY_MODULE_ATTRIBUTE:
    return (size_t)mlirOperationGetNumAttributes(mlirModuleGetOperation(reducer->best));
  default: return 1;
  }
}

static bool has_branch(const Reducer *reducer, size_t begin, size_t end) {
  while (begin < end && begin < reducer->ops.count)
    if (mlirOperationGetNumSuccessors(reducer->ops.items[begin++]) > 1)
      return true;
  return false;
}

static unsigned variant_count(const Reducer *reducer, const Pass *pass, size_t place) {
  switch (pass->method) {
  case BY_RULE: return pass->rule->variants(reducer->ops.items[place]);
  case BY_CHUNK: return 1 + has_branch(reducer, place * pass->chunk, (place + 1) * pass->chunk);
  case BY_FOCUS: return FOCUS_VARIANTS;
  case BY_RESPELLING: return RESPELL_VARIANTS;
  default: return 1;
  }
}

// A program may fail without its layout and yet mean something else there than on the host.
static bool drop_module_attribute(const Reducer *reducer, MlirOperation module, size_t index) {
  MlirStringRef name = mlirIdentifierStr(mlirOperationGetAttribute(module, (intptr_t)index).name);
  bool is_layout = ir_ref_is(name, "dlti.dl_spec") || ir_ref_is(name, "llvm.data_layout");
  return !(is_layout && respell_has_wide_member(text_string(&reducer->text))) &&
         mlirOperationRemoveAttributeByName(module, name);
}

static bool apply_edit(const Reducer *reducer, const Pass *pass, size_t place, unsigned variant,
                       Edit *edit) {
  if (pass->method == BY_FOCUS)
    return edit_focus(edit, reducer->predicate->lines, variant);
  if (pass->method == BY_MODULE_ATTRIBUTE)
    return drop_module_attribute(reducer, edit->module, place);
  if (pass->method == BY_CHUNK)
    return edit_erase_chunk(edit, place * pass->chunk, (place + 1) * pass->chunk,
                            variant + 1 < variant_count(reducer, pass, place));
  return pass->rule->apply(edit, edit->ops.items[place], variant);
}

// MLIR prints everything twice, first to look for aliases. An edit adds none.
static void print_candidate(const Reducer *reducer, MlirOperation module, Text *out) {
  if (reducer->has_aliases) {
    ir_print_generic(module, out);
    return;
  }
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOpPrintingFlagsUseLocalScope(flags);
  mlirOperationPrintWithFlags(module, flags, ir_append_to_text, out);
  mlirOpPrintingFlagsDestroy(flags);
  text_putc(out, '\n');
}

// False when the change does not apply, gains nothing, or was tried before.
static bool make_candidate(Reducer *reducer, const Pass *pass, size_t place, unsigned variant,
                           Text *out) {
  text_clear(out);
  size_t weight = reducer->size.weight;
  bool applies = true;
  if (pass->method == BY_LAYOUT) {
    respell_trim_layout(text_string(&reducer->text), pass->is_final, out);
  } else if (pass->method == BY_RESPELLING) {
    applies = respell(respeller_of(reducer), place, variant, out);
  } else {
    Edit edit = edit_begin(mlirModuleGetOperation(reducer->best));
    applies = apply_edit(reducer, pass, place, variant, &edit);
    if (applies && !pass->keep_dead)
      edit_sweep(&edit);
    weight = weight_of_module(edit.module);
    // A cut that gains little is not worth its many tries.
    applies &=
        weight <= reducer->size.weight - (pass->method == BY_FOCUS ? reducer->size.weight / 8 : 0);
    if (applies)
      print_candidate(reducer, edit.module, out);
    edit_end(&edit);
  }
  return applies && !map_find(&reducer->rejected, text_hash(out)) &&
         (weight < reducer->size.weight || is_smaller(reducer, size_of(weight, out), out));
}

static bool must_stop(Reducer *reducer) {
  return reducer->stopped |= reducer->predicate->should_stop(reducer->predicate->owner);
}

// Leaves the cursor on the candidate that it makes. Each try copies the module, so even those that
// make none can outlast the time that is left.
static bool next_candidate(Reducer *reducer, const Pass *pass, Cursor *cursor, Text *out) {
  for (; cursor->place && !reducer->stopped; *cursor = (Cursor){cursor->place - 1, 0})
    for (unsigned count = variant_count(reducer, pass, cursor->place - 1);
         cursor->variant < count && !must_stop(reducer); cursor->variant++)
      if (make_candidate(reducer, pass, cursor->place - 1, cursor->variant, out))
        return true;
  return false;
}

static bool repeats_earlier(const Text *candidates, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (string_equal(text_string(&candidates[i]), text_string(&candidates[index])))
      return true;
  return false;
}

static bool run_pass(Reducer *reducer, Pass pass) {
  const Predicate *predicate = reducer->predicate;
  if (must_stop(reducer))
    return false;
  Text candidates[REDUCER_MAX_WIDTH] = {0};
  Cursor cursors[REDUCER_MAX_WIDTH], cursor = {place_count(reducer, &pass), 0};
  bool progressed = false;
  while (cursor.place && !must_stop(reducer)) {
    size_t count = 0;
    for (; count < predicate->width && next_candidate(reducer, &pass, &cursor, &candidates[count]);
         cursor.variant++)
      if (!repeats_earlier(candidates, count))
        cursors[count++] = cursor;
    size_t first = count ? predicate->first_interesting(predicate->owner, candidates, count) : 0;
    for (size_t i = 0; i < first; i++)
      map_slot(&reducer->rejected, text_hash(&candidates[i]));
    if (first == count)
      continue;
    progressed |= accept(reducer, &pass, &candidates[first]);
    size_t places = place_count(reducer, &pass), place = cursors[first].place - (pass.chunk > 0);
    cursor = (Cursor){place < places ? place : places, 0};
  }
  for (size_t i = 0; i < COUNT_OF(candidates); i++)
    text_free(&candidates[i]);
  return progressed;
}

static bool run_rules(Reducer *reducer, const Rule *const *rules, bool keep_dead) {
  bool progressed = false;
  for (; *rules; rules++)
    progressed |=
        run_pass(reducer, (Pass){.method = BY_RULE, .rule = *rules, .keep_dead = keep_dead});
  return progressed;
}

// Those that can take much at once, and cost few candidates.
static const Rule *const control_rules[] = {&rule_drop_result, &rule_erase_block,
                                            &rule_take_branch, &rule_merge_blocks,
                                            &rule_unwrap,      NULL};
static const Rule *const main_rules[] = {&rule_return_here,
                                         &rule_erase,
                                         &rule_bypass,
                                         &rule_drop_result,
                                         &rule_take_branch,
                                         &rule_merge_blocks,
                                         &rule_erase_block,
                                         &rule_return_instead,
                                         &rule_skip_block,
                                         &rule_unwrap,
                                         &rule_lift_graph,
                                         &rule_drop_block_argument,
                                         &rule_drop_else,
                                         &rule_inline,
                                         &rule_drop_region_result,
                                         NULL};
static const Rule *const fine_rules[] = {&rule_reuse,
                                         &rule_fold_into_maps,
                                         &rule_simplify_map,
                                         &rule_simplify_memref,
                                         &rule_make_affine,
                                         &rule_constant_operand,
                                         &rule_make_argument,
                                         &rule_drop_argument,
                                         &rule_splat,
                                         &rule_drop_attribute,
                                         NULL};
static const Rule *const careful_rules[] = {&rule_erase, &rule_drop_result, NULL};
// For what is still not tiny when nothing else helps.
static const Rule *const last_rules[] = {&rule_erase_run, NULL};

enum { SMALL_MODULE = 40, TINY_MODULE = 10 };

static void shrink_coarsely(Reducer *reducer) {
  bool control_was_tried = false;
  size_t focused = SIZE_MAX;
  for (size_t chunk = reducer->ops.count / 2; chunk > 1; chunk /= 2) {
    if (reducer->ops.count < focused / 2) {
      run_pass(reducer, (Pass){.method = BY_FOCUS});
      focused = reducer->ops.count;
      chunk = chunk < focused / 2 ? chunk : focused / 2;
    }
    if (chunk > 1)
      run_pass(reducer, (Pass){.method = BY_CHUNK, .chunk = chunk});
    chunk = chunk < reducer->ops.count ? chunk : reducer->ops.count;
    // Chunks leave the skeleton of blocks and loops, which then makes every candidate slow.
    if (!control_was_tried && chunk * 8 <= reducer->ops.count &&
        reducer->ops.count > SMALL_MODULE) {
      control_was_tried = true;
      run_rules(reducer, control_rules, false);
    }
  }
}

MlirModule reducer_run(MlirModule module, const Predicate *predicate) {
  Reducer reducer = {.predicate = predicate};
  adopt(&reducer, module);
  for (size_t before = SIZE_MAX;
       reducer.ops.count > SMALL_MODULE && reducer.ops.count < before / 2;) {
    before = reducer.ops.count;
    shrink_coarsely(&reducer);
  }
  run_pass(&reducer, (Pass){.method = BY_LAYOUT});
  for (bool progressed = true; progressed && !reducer.stopped;) {
    while (run_rules(&reducer, main_rules, false))
      continue;
    progressed = run_rules(&reducer, fine_rules, false);
    progressed |= run_rules(&reducer, careful_rules, true);
    progressed |= run_pass(&reducer, (Pass){.method = BY_RESPELLING});
    if (!progressed && reducer.ops.count > TINY_MODULE)
      progressed = run_rules(&reducer, last_rules, false);
  }
  run_pass(&reducer, (Pass){.method = BY_LAYOUT, .is_final = true});
  run_pass(&reducer, (Pass){.method = BY_MODULE_ATTRIBUTE});
  LIST_FREE(reducer.ops);
  respeller_destroy(reducer.respeller);
  text_free(&reducer.text);
  map_free(&reducer.rejected);
  return reducer.best;
}
