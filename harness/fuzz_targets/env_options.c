#include "harness/fuzz_targets/env_options.h"

#include "harness/cli/launch.h"

#include <stdlib.h>
#include <wordexp.h>

const EnvOptions *env_options_read(MlirContext context) {
  static wordexp_t words = {.we_offs = 1};
  static EnvOptions settings;
  if (settings.schedule.plan)
    return &settings;
  const char *line = getenv(OPTIONS_VARIABLE);
  if (wordexp(line ? line : "", &words, WRDE_DOOFFS | WRDE_NOCMD) != 0)
    die_bad_input("cannot split " OPTIONS_VARIABLE " into words; quote them as for a shell");
  words.we_wordv[0] = "fuzz";
  Options options = options_parse(CASE_OPTIONS | OPTION(FROM) | OPTION(FAIL_ON),
                                  (int)words.we_wordc + 1, words.we_wordv);
  if (options.operand_count)
    die_bad_input(OPTIONS_VARIABLE " takes only options, not '%s'", options.operands[0]);
  settings.plan = launch_plan(&options);
  launch_aim_at_seeds(&settings.plan, launch_load_seeds(context, &options), &options);
  settings.schedule = schedule_create(context, &settings.plan);
  settings.aborts = options.fail_on != FAIL_ON_NONE;
  return &settings;
}
