#include "harness/cli/outputs.h"

#include "support/files.h"

void outputs_protect_inputs(const Options *options) {
  const char *inputs[] = {options->database, options->script, options->gate_baseline,
                          options->baseline_opt, options->opt};
  for (size_t i = 0; i < COUNT_OF(inputs); i++)
    file_protect(inputs[i]);
  bool may_go_in_place = options->force && options->output; // as `reduce` allows
  for (size_t i = 0; i < options->operand_count && !may_go_in_place; i++)
    file_protect(options->operands[i]);
}

void outputs_check_or_die(const Options *options, OptionSet allowed) {
  const char *outputs[] = {options->output, options->junit, options->record};
  for (size_t i = 0; i < COUNT_OF(outputs); i++) {
    const char *refusal = outputs[i] ? file_refusal(outputs[i]) : NULL;
    if (!refusal)
      continue;
    bool can_force = allowed & OPTION(FORCE) && !options->force && options->operand_count &&
                     file_is_same(outputs[i], options->operands[0]);
    die_bad_input("cannot write %s: %s%s", outputs[i], refusal,
                  can_force ? "; give --force to overwrite it" : "");
  }
}
