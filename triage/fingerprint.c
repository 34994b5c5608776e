#include "triage/fingerprint.h"

#include "triage/ingredients.h"
#include "triage/signature.h"

#include <string.h>

#define INTRINSICS (HAS(COPY) | HAS(MEMSET))
#define VIEWS (HAS(SUBVIEW) | HAS(EXPANSION) | HAS(COLLAPSE))

// A reduced case needs all that it holds, but some of that only feeds or shows the bug. So the
// ingredients are tried in groups, from those that are seldom there by chance to those that often
// are, and the first group that a case has anything of names it.
static const struct {
  Ingredients any;
  Ingredients also; // named too, when the group is
} groups[] = {
    {HAS(DEBUG_INFO), 0},
    {HAS(STORED_ADDRESS), 0},
    {HAS(SELF_COPY), 0},
    {HAS(ELSE_BRANCH), 0},
    {HAS(MIXED_WIDTHS), 0},
    {HAS(REALLOC), 0},
    {HAS(TRANSFER) | HAS(VECTOR_ACCESS) | VIEWS | HAS(LAYOUT_MAP), 0},
    {HAS(INDIRECT_INTRINSIC), INTRINSICS},
    {HAS(POISON), HAS(COPY)},
    {HAS(BIT_LANES), 0},
    {HAS(ODD_ELEMENTS), HAS(ODD_TYPE)},
    {HAS(ODD_TYPE), INTRINSICS},
    {HAS(PACKED), HAS(MEMSET)},
    {INTRINSICS, 0},
    {HAS(VOLATILE) | HAS(ATOMIC) | HAS(LIFETIME), 0},
    {HAS(EMPTY_TYPE), 0},
    {HAS(PUNNED_STORE), 0},
    {HAS(DERIVED_POINTER), 0},
    {HAS(NESTED_GRAPH), 0},
    {HAS(SCF_LOOP), 0},
    {HAS(BACK_EDGE), 0},
    {HAS(PARALLEL) | HAS(SEMI_AFFINE) | HAS(STEP) | HAS(CARRIED_VALUE) | HAS(HEAP), 0},
    {HAS(CONTROL_FLOW), 0},
    {HAS(OTHER_NAME), 0},
    {HAS(AFFINE_LOOP) | HAS(AFFINE_IF), 0},
};
static const Ingredients common =
    HAS(CONTROL_FLOW) | HAS(OTHER_NAME) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);
static const Ingredients any_control =
    HAS(ELSE_BRANCH) | HAS(NESTED_GRAPH) | HAS(SCF_LOOP) | HAS(BACK_EDGE) | HAS(PARALLEL) |
    HAS(STEP) | HAS(CARRIED_VALUE) | HAS(CONTROL_FLOW) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);

static Ingredients telling_ingredients(Ingredients all) {
  for (size_t i = 0; i < COUNT_OF(groups); i++)
    if (all & groups[i].any)
      return all & (groups[i].any | groups[i].also);
  return 0;
}

static bool says(const char *symptom, const char *piece) {
  return strstr(symptom, piece) != NULL;
}

// What went wrong, as coarsely as one cause's cases agree on it.
typedef struct {
  const char *kind;
  Ingredients ingredients;
} Print;

static Print print_of_miscompile(const char *symptom, Ingredients all) {
  if (says(symptom, "misaligned"))
    return (Print){"a misaligned access", all & INTRINSICS};
  if (all & HAS(BIG_ENDIAN))
    return (Print){"a wrong result", all & (HAS(ODD_TYPE) | HAS(BIT_LANES))};
  // Beside a store of another type, a plain copy only brings the slot's value in or out.
  if (all & HAS(PUNNED_STORE) && !(all & HAS(INDIRECT_INTRINSIC)))
    all &= ~HAS(COPY);
  // A volatile access that still happens only shows the wrong value.
  if (!says(symptom, "effects differ"))
    all &= ~HAS(VOLATILE);
  Ingredients telling = telling_ingredients(all);
  if (telling & ~common)
    return (Print){"a wrong result", telling};
  // Where the ingredients say little, the harm says more.
  return (Print){signature_harm(symptom) == HARM_LOST_STORE ? "a lost or moved store"
                                                            : "a stale value",
                 telling};
}

static Print print_of_failure(Verdict verdict, const char *symptom, Ingredients all) {
  // These meet freed memory or a wrong type, which shows in any way at all.
  if (all & (HAS(SELF_COPY) | HAS(REALLOC)))
    return (Print){"any failure", all & (HAS(SELF_COPY) | HAS(REALLOC))};
  if (all & HAS(BIG_ENDIAN))
    return (Print){"any failure", all & (HAS(ODD_TYPE) | HAS(BIT_LANES))};
  if (verdict == VERDICT_HANG)
    return (Print){symptom, telling_ingredients(all)};
  // Any region will do to put two accesses in the order that frees one too soon.
  if (says(symptom, "is corrupt") || says(symptom, "no named frame") ||
      says(symptom, "null operand"))
    return (Print){"the output is corrupt, or the pass dies",
                   telling_ingredients(all & ~any_control & ~HAS(OTHER_NAME))};
  if (says(symptom, "does not narrow") || says(symptom, "integer width of"))
    return (Print){"a cast to a wrong width", all & HAS(BIT_LANES)};
  // Each op that meets a memref of the wrong rank, or each bound, complains in its own words.
  if (says(symptom, " rank") || says(symptom, "indices"))
    return (Print){"a wrong rank", all & VIEWS};
  if (says(symptom, "unit stride"))
    return (Print){symptom, all & VIEWS};
  if (says(symptom, "er bound map"))
    return (Print){"a wrong bound", 0};
  return (Print){symptom, all & (HAS(DEBUG_INFO) | HAS(BIT_LANES))};
}

static void put_ingredients(Ingredients ingredients, Text *out) {
  const char *joint = ", with ";
  for (unsigned i = 0; i < INGREDIENT_COUNT; i++) {
    if (ingredients >> i & 1) {
      text_printf(out, "%s%s", joint, ingredient_words(i));
      joint = " and ";
    }
  }
}

void fingerprint_case(MlirOperation module, Verdict verdict, const char *pass, const char *symptom,
                      Text *signature, Text *title) {
  Ingredients all = ingredients_of(module);
  Print print = verdict == VERDICT_MISCOMPILE ? print_of_miscompile(symptom, all)
                : verdict == VERDICT_MISSED   ? (Print){symptom, 0}
                                              : print_of_failure(verdict, symptom, all);
  // The reducer tries the other byte order, so this one is never there by chance.
  print.ingredients |= all & HAS(BIG_ENDIAN);
  signature_build(verdict, pass, print.kind, signature);
  put_ingredients(print.ingredients, signature);
  text_puts(title, verdict == VERDICT_MISCOMPILE ? print.kind : symptom);
  put_ingredients(print.ingredients, title);
}
