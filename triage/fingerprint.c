#include "triage/fingerprint.h"

#include "triage/ingredients.h"
#include "triage/signature.h"

#include <string.h>

// A reduced case needs all that it holds, but some of that only feeds or shows the bug. So the
// ingredients are tried in groups, from those that are seldom there by chance to those that often
// are, and the first group that a case has anything of names it.
static const Ingredients groups[] = {
    HAS(DEBUG_INFO),
    HAS(STORED_ADDRESS),
    HAS(VOLATILE) | HAS(ATOMIC) | HAS(LIFETIME),
    HAS(SELF_COPY),
    HAS(ELSE_BRANCH),
    HAS(MIXED_WIDTHS),
    HAS(TRANSFER) | HAS(MASKED_ACCESS) | HAS(VECTOR_ACCESS) | HAS(SUBVIEW) | HAS(RESHAPE) |
        HAS(LAYOUT_MAP),
    HAS(POISON),
    HAS(BIT_LANES),
    HAS(ODD_TYPE),
    HAS(PACKED),
    HAS(INTRINSIC) | HAS(DERIVED_POINTER),
    HAS(EMPTY_TYPE),
    HAS(PARALLEL) | HAS(SEMI_AFFINE) | HAS(STEP) | HAS(CARRIED_VALUE) | HAS(HEAP),
    HAS(CONTROL_FLOW),
    HAS(OTHER_NAME),
    HAS(AFFINE_LOOP) | HAS(AFFINE_IF),
};
static const Ingredients common =
    HAS(CONTROL_FLOW) | HAS(OTHER_NAME) | HAS(AFFINE_LOOP) | HAS(AFFINE_IF);

static bool says(const char *symptom, const char *piece) {
  return strstr(symptom, piece) != NULL;
}

// The symptoms that many causes share.
static bool is_vague(Verdict verdict, const char *symptom) {
  return verdict == VERDICT_HANG || says(symptom, "is corrupt") || says(symptom, "no named frame");
}

static void put_ingredients(Ingredients ingredients, Text *title) {
  const char *joint = ", with ";
  for (unsigned i = 0; i < INGREDIENT_COUNT; i++) {
    if (ingredients >> i & 1) {
      text_printf(title, "%s%s", joint, ingredient_words(i));
      joint = " and ";
    }
  }
}

static Ingredients telling_ingredients(Ingredients all) {
  for (size_t i = 0; i < COUNT_OF(groups); i++) {
    Ingredients found = all & groups[i];
    // Copies take a slot apart by other rules than loads and stores do.
    if (found)
      return found & (HAS(POISON) | HAS(ODD_TYPE)) ? all & (found | HAS(INTRINSIC)) : found;
  }
  return 0;
}

static void describe(MlirOperation module, Verdict verdict, const char *symptom, Text *title) {
  Ingredients all = ingredients_of(module), telling = telling_ingredients(all);
  if (verdict != VERDICT_MISCOMPILE) {
    text_puts(title, symptom);
    telling = is_vague(verdict, symptom) ? telling : all & (HAS(DEBUG_INFO) | HAS(BIT_LANES));
  } else if (says(symptom, "misaligned")) {
    text_puts(title, "a misaligned access");
    telling = all & HAS(INTRINSIC);
  } else if (telling & ~common) {
    text_puts(title, "a wrong result");
  } else {
    // Where the ingredients say little, what went wrong says more.
    text_puts(title, signature_harm(symptom) == HARM_LOST_STORE ? "a lost or moved store"
                                                                : "a stale value");
  }
  // The reducer tries the other byte order, so this one is never there by chance.
  put_ingredients(telling | (all & HAS(BIG_ENDIAN)), title);
}

void fingerprint_case(MlirOperation module, Verdict verdict, const char *pass, const char *symptom,
                      Text *signature, Text *title) {
  size_t start = title->length;
  describe(module, verdict, symptom, title);
  signature_build(verdict, pass, text_string(title) + start, signature);
}
