#include "triage/fingerprint.h"

#include "triage/ingredients.h"
#include "triage/signature.h"

#include <string.h>

#define INTRINSICS (HAS(COPY) | HAS(MEMSET))
#define VIEWS (HAS(SUBVIEW) | HAS(EXPANSION) | HAS(COLLAPSE))

// A reduced case needs all that it holds, but some of that only feeds or shows the bug. So the
// ingredients are tried in groups, from those that are seldom there by chance to those that often
// are, and the first group that a case has anything of names it.
// What is there by chance differs by pass: sroa's cases hold intrinsics only to fill and read a
// slot.
typedef struct {
  const char *pass; // null for all
  Ingredients any;
  Ingredients beside; // if not 0, the group counts only with one of these
  Ingredients also;   // named too, when the group is
} Group;
static const Group groups[] = {
    {.any = HAS(DEBUG_INFO)},
    {.any = HAS(STORED_ADDRESS)},
    {.any = HAS(SELF_COPY)},
    {.any = HAS(ELSE_BRANCH)},
    {.any = HAS(MIXED_WIDTHS)},
    {.any = HAS(REALLOC)},
    {.any = HAS(TRANSFER) | HAS(VECTOR_ACCESS) | VIEWS | HAS(LAYOUT_MAP)},
    {"sroa", .any = HAS(BIT_LANES)},
    {"sroa", .any = HAS(ODD_ELEMENTS), .beside = HAS(DERIVED_POINTER)},
    {"sroa", .any = HAS(ODD_TYPE), .beside = HAS(DERIVED_POINTER)},
    {"sroa", .any = HAS(PACKED), .beside = HAS(DERIVED_POINTER)},
    {.any = HAS(INDIRECT_MEMSET)},
    {.any = HAS(INDIRECT_COPY)},
    {"sroa", .any = HAS(MEMSET)},
    {"sroa", .any = HAS(COPY)},
    {.any = HAS(POISON), .beside = HAS(PUNNED_STORE)},
    {.any = HAS(POISON), .also = HAS(COPY)},
    {.any = HAS(PUNNED_STORE), .beside = HAS(CONTROL_FLOW)},
    {.any = HAS(BIT_LANES)},
    {.any = HAS(ODD_TYPE), .also = INTRINSICS},
    {.any = HAS(COPY)},
    {.any = HAS(MEMSET)},
    {.any = HAS(PACKED)},
    {.any = HAS(VOLATILE) | HAS(ATOMIC) | HAS(LIFETIME)},
    {.any = HAS(EMPTY_TYPE)},
    {.any = HAS(PUNNED_STORE)},
    {.any = HAS(DERIVED_POINTER)},
    {.any = HAS(NESTED_GRAPH)},
    {.any = HAS(SCF_LOOP)},
    {.any = HAS(BACK_EDGE)},
    {.any = HAS(PARALLEL) | HAS(SEMI_AFFINE) | HAS(STEP) | HAS(CARRIED_VALUE) | HAS(HEAP)},
    {.any = HAS(CONTROL_FLOW)},
    {.any = HAS(OTHER_NAME)},
    {.any = HAS(AFFINE_LOOP) | HAS(AFFINE_IF)},
};
static const Ingredients common =
    HAS(CONTROL_FLOW) | HAS(OTHER_NAME) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);
static const Ingredients any_control =
    HAS(ELSE_BRANCH) | HAS(NESTED_GRAPH) | HAS(SCF_LOOP) | HAS(BACK_EDGE) | HAS(PARALLEL) |
    HAS(STEP) | HAS(CARRIED_VALUE) | HAS(CONTROL_FLOW) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);

static Ingredients telling_ingredients(const char *pass, Ingredients all) {
  for (const Group *group = groups; group < groups + COUNT_OF(groups); group++)
    if (all & group->any && (!group->beside || all & group->beside) &&
        (!group->pass || string_equal(group->pass, pass)))
      return all & (group->any | group->also);
  return 0;
}

static Ingredients first_of(Ingredients ingredients) {
  return ingredients & -ingredients;
}

static bool says(const char *symptom, const char *piece) {
  return strstr(symptom, piece) != NULL;
}

// What went wrong, as coarsely as one cause's cases agree on it.
typedef struct {
  const char *kind;
  Ingredients ingredients;
} Print;

static Print print_of_miscompile(const char *pass, Harm harm, Ingredients all) {
  if (harm == HARM_MISALIGNED)
    return (Print){"a misaligned access", all & INTRINSICS};
  if (all & HAS(BIG_ENDIAN))
    return (Print){"a wrong result", all & (HAS(ODD_TYPE) | HAS(BIT_LANES))};
  // A volatile access that still happens only shows the wrong value.
  if (harm != HARM_OTHER_EFFECTS)
    all &= ~HAS(VOLATILE);
  Ingredients telling = telling_ingredients(pass, all);
  if (telling & ~common)
    return (Print){"a wrong result", telling};
  // Where the ingredients say little, the harm says more.
  return (Print){harm == HARM_LOST_STORE ? "a lost or moved store" : "a stale value", telling};
}

static Print print_of_failure(Verdict verdict, const char *pass, const char *symptom,
                              Ingredients all) {
  // These meet freed memory or a wrong type, which shows in any way at all.
  if (all & (HAS(SELF_COPY) | HAS(REALLOC)))
    return (Print){"any failure", all & (HAS(SELF_COPY) | HAS(REALLOC))};
  if (all & HAS(BIG_ENDIAN))
    return (Print){"any failure", all & (HAS(ODD_TYPE) | HAS(BIT_LANES))};
  if (verdict == VERDICT_HANG)
    return (Print){symptom, telling_ingredients(pass, all)};
  // Any region will do to put two accesses in the order that frees one too soon.
  if (says(symptom, "is corrupt") || says(symptom, "no named frame") ||
      says(symptom, "null operand") || says(symptom, "operand is unlinked"))
    return (Print){"the output is corrupt, or the pass dies",
                   telling_ingredients(pass, all & ~any_control & ~HAS(OTHER_NAME))};
  if (says(symptom, "does not narrow") || says(symptom, "integer width of"))
    return (Print){"a cast to a wrong width", all & HAS(BIT_LANES)};
  // Each op that meets a memref of the wrong rank, or each bound, complains in its own words.
  if (says(symptom, " rank") || says(symptom, "indices"))
    return (Print){"a wrong rank", all & VIEWS};
  if (says(symptom, "unit stride"))
    return (Print){symptom, first_of(all & VIEWS)};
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

void fingerprint_case(MlirOperation module, Verdict verdict, Harm harm, const char *pass,
                      const char *symptom, Text *signature, Text *title) {
  Ingredients all = ingredients_of(module);
  Print print = verdict == VERDICT_MISCOMPILE ? print_of_miscompile(pass, harm, all)
                : verdict == VERDICT_MISSED   ? (Print){symptom, 0}
                                              : print_of_failure(verdict, pass, symptom, all);
  // The reducer tries the other byte order, so this one is never there by chance.
  print.ingredients |= all & HAS(BIG_ENDIAN);
  signature_build(verdict, pass, print.kind, signature);
  put_ingredients(print.ingredients, signature);
  text_puts(title, verdict == VERDICT_MISCOMPILE ? print.kind : symptom);
  put_ingredients(print.ingredients, title);
}
