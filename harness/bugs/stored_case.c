#include "harness/bugs/stored_case.h"

#include "harness/judge/missed.h"
#include "support/files.h"
#include "support/shell_words.h"

#include <string.h>

bool stored_case_needs_second(const StoredCase *found) {
  return found->original.verdict == VERDICT_MISSED &&
         string_starts_with(found->original.detail, MISSED_BY_BASELINE);
}

ProofOptions stored_case_proof(const StoredCase *found, ProofOptions given) {
  if (found->original.verdict != VERDICT_MISCOMPILE)
    return (ProofOptions){0};
  return (ProofOptions){found->proof_bound ? PROVE_ALWAYS : given.mode,
                        given.bound ? given.bound : found->proof_bound, given.megabytes,
                        given.seconds};
}

Case stored_case(const StoredCase *found, const CaseForm *form, const JudgeOptions *with) {
  return (Case){.name = CASE_NAME,
                .source = {.data = (char *)form->ir, .length = strlen(form->ir)},
                .pipeline = form->pipeline,
                .function = form == &found->original ? GENERATED_ENTRY : NULL,
                .options = {.compiler = with->compiler,
                            .second = stored_case_needs_second(found) ||
                                              found->original.verdict != VERDICT_MISSED
                                          ? with->second
                                          : NULL,
                            .settings = found->settings,
                            .proof = stored_case_proof(found, with->proof),
                            .lower = found->lower && *found->lower ? found->lower : NULL,
                            .explain = true,
                            .missed = found->original.verdict == VERDICT_MISSED}};
}

// An external compiler is stored as its command, and then its version in parentheses.
static bool put_words(const StoredCase *found, const char *first, const char *later, Text *out) {
  Arena arena = {0};
  const char *at = found->compiler, *before = first;
  bool is_external = strstr(at, " (") != NULL;
  for (const char *word;
       is_external && !string_starts_with(at, " (") && (word = shell_next_word(&arena, &at));
       before = later) {
    text_puts(out, before);
    shell_quote(out, word);
  }
  arena_free(&arena);
  return is_external;
}

void stored_case_put_compiler(const StoredCase *found, Text *out) {
  put_words(found, " --opt ", " --opt-arg ", out);
}

void stored_case_put_flags(const StoredCase *found, Text *out) {
  case_settings_put_flags(&found->settings, out);
  if (stored_case_proof(found, (ProofOptions){0}).mode)
    text_printf(out, found->proof_bound == PROOF_BOUND ? " --prove" : " --prove --prove-bound %u",
                (unsigned)found->proof_bound);
  if (found->lower && *found->lower) {
    text_puts(out, " --lower ");
    shell_quote(out, found->lower);
  }
  stored_case_put_compiler(found, out);
  if (found->original.verdict == VERDICT_MISSED)
    text_puts(out, stored_case_needs_second(found) ? " --baseline-opt TOOL" : " --missed");
}

bool stored_case_put_tool(const StoredCase *found, Text *out) {
  const char *suffix = strstr(found->compiler, ".so");
  bool is_library =
      suffix && suffix < strchrnul(found->compiler, ' ') && strchr(". '", suffix[strlen(".so")]);
  return is_library ? put_words(found, "slotsmith opt --opt ", " --opt-arg ", out)
                    : put_words(found, "", " ", out);
}
