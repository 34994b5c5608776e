#include "triage/group/signature.h"

#include "triage/group/ir_features.h"
#include "triage/group/known_causes.h"
#include "triage/group/symptom.h"

#include <string.h>

#define INTRINSICS (HAS(COPY) | HAS(MEMSET))
#define VIEWS (HAS(SUBVIEW) | HAS(EXPANSION) | HAS(COLLAPSE))

// For a failure with no telltale. A reduced case needs all that it holds, but some of that only
// feeds or shows the bug. So the ingredients are tried in groups, from those that are seldom there
// by chance to those that often are, and the first group that a case has anything of names it.
typedef struct {
  IrFeatures any;
  IrFeatures beside; // if not 0, the group counts only with one of these
  IrFeatures also;   // named too, when the group is
} Group;
static const Group groups[] = {
    {.any = HAS(DEBUG_INFO)},
    {.any = HAS(STORED_ADDRESS)},
    {.any = HAS(SELF_COPY)},
    {.any = HAS(ELSE_BRANCH)},
    {.any = HAS(MIXED_WIDTHS)},
    {.any = HAS(REALLOC)},
    {.any = HAS(TRANSFER) | HAS(VECTOR_ACCESS) | VIEWS | HAS(LAYOUT_MAP)},
    {.any = HAS(INDIRECT_MEMSET)},
    {.any = HAS(INDIRECT_COPY)},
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
static const IrFeatures common =
    HAS(CONTROL_FLOW) | HAS(OTHER_NAME) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);
static const IrFeatures any_control =
    HAS(ELSE_BRANCH) | HAS(NESTED_GRAPH) | HAS(SCF_LOOP) | HAS(BACK_EDGE) | HAS(PARALLEL) |
    HAS(STEP) | HAS(CARRIED_VALUE) | HAS(CONTROL_FLOW) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);

static IrFeatures telling_ingredients(IrFeatures all) {
  for (const Group *group = groups; group < groups + COUNT_OF(groups); group++)
    if (all & group->any && (!group->beside || all & group->beside))
      return all & (group->any | group->also);
  return 0;
}

static bool says(const char *symptom, const char *piece) {
  return strstr(symptom, piece) != NULL;
}

// What went wrong, as coarsely as one cause's cases agree on it.
typedef struct {
  const char *kind;
  IrFeatures ingredients;
} Print;

static Print print_of_miscompile(Harm harm, IrFeatures all) {
  if (harm == HARM_MISALIGNED)
    return (Print){"a misaligned access", all & INTRINSICS};
  if (all & HAS(BIG_ENDIAN))
    return (Print){"a wrong result", all & (HAS(ODD_TYPE) | HAS(BIT_LANES))};
  // A volatile access that still happens only shows the wrong value.
  if (harm != HARM_OTHER_EFFECTS)
    all &= ~HAS(VOLATILE);
  IrFeatures telling = telling_ingredients(all);
  if (telling & ~common)
    return (Print){"a wrong result", telling};
  // Where the ingredients say little, the harm says more.
  return (Print){harm == HARM_LOST_STORE ? "a lost or moved store" : "a stale value", telling};
}

static Print print_of_failure(Verdict verdict, const char *symptom, IrFeatures all) {
  // These meet freed memory or a wrong type, which shows in any way at all.
  if (all & (HAS(SELF_COPY) | HAS(REALLOC)))
    return (Print){"any failure", all & (HAS(SELF_COPY) | HAS(REALLOC))};
  if (all & HAS(BIG_ENDIAN))
    return (Print){"any failure", all & (HAS(ODD_TYPE) | HAS(BIT_LANES))};
  if (verdict == VERDICT_HANG)
    return (Print){symptom, telling_ingredients(all)};
  // Any region will do to put two accesses in the order that frees one too soon.
  if (says(symptom, "is corrupt") || says(symptom, "no named frame") ||
      says(symptom, "null operand") || says(symptom, "operand is unlinked"))
    return (Print){"the output is corrupt, or the pass dies",
                   telling_ingredients(all & ~any_control & ~HAS(OTHER_NAME))};
  // Each op that meets a memref of the wrong rank complains in its own words.
  if (says(symptom, " rank") || says(symptom, "indices"))
    return (Print){"a wrong rank", all & VIEWS};
  return (Print){symptom, all & (HAS(DEBUG_INFO) | HAS(BIT_LANES))};
}

static void put_ingredients(IrFeatures ingredients, Text *out) {
  const char *joint = ", with ";
  for (unsigned i = 0; i < INGREDIENT_COUNT; i++) {
    if (ingredients >> i & 1) {
      text_printf(out, "%s%s", joint, ir_feature_words(i));
      joint = " and ";
    }
  }
}

static void name_by_telltale(const KnownCause *telltale, const Evidence *evidence, Text *signature,
                             Text *title) {
  const char *pass = telltale->blamed ? telltale->blamed : evidence->pass;
  if (telltale->shows == SHOWS_ANYHOW) {
    text_printf(signature, "%s|any|%s", pass, telltale->name);
    text_printf(title, "a wrong result or a failure, with %s", telltale->name);
  } else if (telltale->shows == SHOWS_BREAKDOWN) {
    symptom_signature(VERDICT_CRASH, pass, telltale->name, signature);
    text_puts(title, evidence->symptom);
    put_ingredients(telltale->all, title);
  } else {
    symptom_signature(VERDICT_MISCOMPILE, pass, telltale->name, signature);
    text_puts(title, telltale->name);
  }
}

static void name_by_ingredients(const Evidence *evidence, IrFeatures all, Text *signature,
                                Text *title) {
  Verdict verdict = evidence->verdict;
  Print print = verdict == VERDICT_MISCOMPILE ? print_of_miscompile(evidence->harm, all)
                : verdict == VERDICT_MISSED   ? (Print){evidence->symptom, 0}
                                              : print_of_failure(verdict, evidence->symptom, all);
  // The reducer tries the other byte order, so this one is never there by chance.
  print.ingredients |= all & HAS(BIG_ENDIAN);
  symptom_signature(verdict, evidence->pass, print.kind, signature);
  put_ingredients(print.ingredients, signature);
  text_puts(title, verdict == VERDICT_MISCOMPILE ? print.kind : evidence->symptom);
  put_ingredients(print.ingredients, title);
}

void signature_of_case(MlirOperation module, const Evidence *evidence, Text *signature,
                       Text *title) {
  IrFeatures all = ir_features_of(module);
  const KnownCause *telltale = known_cause_find(evidence, all);
  if (telltale)
    name_by_telltale(telltale, evidence, signature, title);
  else
    name_by_ingredients(evidence, all, signature, title);
}
