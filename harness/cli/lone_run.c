#include "harness/cli/lone_run.h"

#include "harness/input/parse.h"

#include <string.h>

// Null unless there is exactly one.
static const char *only_public_function(const Program *program) {
  const char *found = NULL;
  for (size_t i = 0; i < program_function_count(program); i++) {
    if (!program_function_is_public(program, i))
      continue;
    if (found)
      return NULL;
    found = program_function_name(program, i);
  }
  return found;
}

static const char *choose_entry(const Program *program, const char *path, const char *requested) {
  const char *entry = requested ? requested : "main";
  if (!requested && program_function_index(program, entry) < 0 && only_public_function(program))
    return only_public_function(program);
  Text error = {0};
  if (!source_has_function(program, path, entry, &error))
    die_bad_input("%s%s", text_string(&error),
                  requested || !program_function_count(program) ? "" : "; pick one with --entry");
  return entry;
}

const char *lone_run_entry_or_die(Oracle *oracle, const Program *program, const Options *options) {
  const char *path = options->operands[0], *entry = choose_entry(program, path, options->entry);
  if (program_notice(program))
    notice("%s: %s", path, program_notice(program));
  Text error = {0};
  if (options->arguments && !oracle_check_given(oracle, program, entry, options->arguments, &error))
    die_bad_input("%s: %s", path, text_string(&error));
  return entry;
}

OracleOptions lone_run_options(const Options *options) {
  return (OracleOptions){
      .given = options->arguments, .fuel = options->settings.fuel, .trace = options->trace};
}

ExitStatus lone_run_finish(const Options *options, const char *entry, Verdict verdict,
                           const Text *remarks) {
  fflush(stdout);
  // The last remark of a run that stopped is the cause.
  const char *lines = text_string(remarks), *cause = lines + remarks->length;
  if (verdict != VERDICT_OK)
    for (cause--; cause > lines && cause[-1] != '\n';)
      cause--;
  fwrite(lines, 1, (size_t)(cause - lines), stderr);
  if (verdict != VERDICT_OK)
    notice("%s: @%s: %s: %.*s", options->operands[0], entry, verdict_name(verdict),
           (int)strlen(cause) - 1, cause);
  return verdict == VERDICT_OK ? EXIT_CLEAN : EXIT_NOT_JUDGED;
}
