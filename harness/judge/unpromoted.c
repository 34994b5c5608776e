#include "harness/judge/unpromoted.h"

#include "harness/input/parse.h"
#include "harness/judge/blockers.h"
#include "passes/table.h"
#include "support/ir.h"

typedef struct {
  const PipelineStep *promoter; // may be null
  Arena *arena;
  UnpromotedSlots *unpromoted;
} Survey;

static bool is_scalrep(const PipelineStep *step) {
  return pass_row(step->pass)->traits & PASS_ONLY_AFFINE;
}

bool unpromoted_is_promoter(const PipelineStep *step) {
  return pass_row(step->pass)->traits & PASS_PROMOTES;
}

static MlirWalkResult count_access(MlirOperation op, void *count) {
  static const char *const accesses[] = {
      "load",   "store",   "vector_load", "vector_store", "transfer_read", "transfer_write",
      "gather", "scatter", "maskedload",  "maskedstore",  "expandload",    "compressstore",
      "copy",   "memcpy",  "memmove",     "memset",       "inline"}; // as in memcpy.inline
  const char *dot = strrchr(ir_op_name(op), '.');
  for (size_t i = 0; dot && i < COUNT_OF(accesses); i++)
    *(size_t *)count += string_equal(dot + 1, accesses[i]);
  return MlirWalkResultAdvance;
}

// affine-scalrep forwards stores, so it claims nothing for a slot that has none.
static bool is_claimed(const Chain *chain, const PipelineStep *promoter) {
  bool is_stored = chain_find(chain, ROLE_STORE);
  if (is_scalrep(promoter))
    return is_stored && !chain_find_access(chain, false);
  return is_stored || chain_find(chain, ROLE_LOAD);
}

static const char *place_of(Arena *arena, MlirOperation op) {
  unsigned line = ir_location_line(mlirOperationGetLocation(op));
  return line ? arena_printf(arena, "%s at line %u", ir_op_name(op), line) : ir_op_name(op);
}

static void describe(const Survey *survey, const Chain *chain, UnpromotedSlot *slot) {
  Arena *arena = survey->arena;
  Blocker blocker = blocker_of_plain_slot(chain, is_scalrep(survey->promoter));
  blocker.kind = blocker.kind ? blocker.kind : "its type";
  Text detail = {0};
  text_printf(&detail, "the %s, of ", place_of(arena, chain->slot));
  mlirTypePrint(chain->type, ir_append_to_text, &detail);
  text_printf(&detail, ", is only loaded and stored whole, but stays because of %s", blocker.kind);
  if (!mlirOperationEqual(blocker.op, chain->slot))
    text_printf(&detail, ": %s", place_of(arena, blocker.op));
  slot->detail = arena_strdup(arena, text_string(&detail));
  slot->symptom =
      arena_printf(arena, "a slot stays because of %s (%s)", blocker.kind, ir_op_name(blocker.op));
  text_free(&detail);
}

static void find_slot(const Survey *survey, MlirOperation function, UnpromotedSlot *slot) {
  Slots slots = {0};
  Chain chain = {0};
  chain_list_slots(function, &slots);
  for (size_t i = 0; i < slots.count && !slot->symptom; i++)
    if (chain_follow(&chain, slots.items[i]) && blocker_is_one_cell(&chain) &&
        is_claimed(&chain, survey->promoter))
      describe(survey, &chain, slot);
  chain_free(&chain);
  LIST_FREE(slots);
}

// What is left of a step's anchors inside the op; null when the step does not go there.
static const char *enter(const char *nest, MlirOperation op) {
  if (!nest || !*nest)
    return nest;
  MlirStringRef anchor = {nest, strcspn(nest, "(")};
  return ir_ref_is(anchor, "any") || ir_ref_is(anchor, ir_op_name(op)) ? nest + anchor.length + 1
                                                                       : NULL;
}

static void survey_module(const Survey *survey, MlirOperation module, const char *prefix,
                          const char *nest) {
  unsigned nested_count = 0;
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(mlirOperationGetRegion(module, 0))) {
    const char *name = ir_symbol_name(op), *inner = enter(nest, op);
    if (ir_op_is(op, "builtin.module")) {
      nested_count++;
      name = name ? name : arena_printf(survey->arena, "%u", nested_count);
      survey_module(survey, op, arena_printf(survey->arena, "%s%s::", prefix, name), inner);
    }
    if (!source_is_defined_function(op))
      continue;
    UnpromotedSlot slot = {.function = arena_printf(survey->arena, "%s%s", prefix, name)};
    mlirOperationWalk(op, count_access, &slot.accesses, MlirWalkPreOrder);
    if (survey->promoter && inner && !*inner)
      find_slot(survey, op, &slot);
    LIST_PUSH(*survey->unpromoted, slot);
  }
}

void unpromoted_survey(MlirOperation module, const PipelineStep *promoter, Arena *arena,
                       UnpromotedSlots *unpromoted) {
  unpromoted->count = 0;
  survey_module(&(Survey){promoter, arena, unpromoted}, module, "",
                promoter ? promoter->nest : NULL);
}

const UnpromotedSlot *unpromoted_find(const UnpromotedSlots *unpromoted, const char *function) {
  for (size_t i = 0; i < unpromoted->count; i++)
    if (string_equal(unpromoted->items[i].function, function))
      return &unpromoted->items[i];
  return NULL;
}
