#include "harness/commands/command.h"
#include "harness/source.h"
#include "support/ir.h"

static ExitStatus gen(const Options *options) {
  if (options->profiles & (options->profiles - 1))
    die_bad_input("gen takes one profile");
  unsigned profile = options->profiles ? (unsigned)__builtin_ctzll(options->profiles) : 0;
  Wishes wishes = options_wishes(options);
  replay_check_wishes(&wishes, (uint64_t)1 << profile);
  MlirContext context = ir_context_create();
  Recipe recipe = replay_recipe(context, &wishes, profile);
  recipe.seed = options->seed;
  Text source = {0}, error = {0}, command = {0};
  replay_put_command(&recipe, options->pipeline, &command);
  if (!(options->given & OPTION(SEED)))
    notice("to get this program again: %s", text_string(&command));
  bool valid = source_generate(context, &recipe, options->pipeline, &source, &error);
  fputs(text_string(&source), stdout);
  if (!valid)
    die_internal("'%s' made an invalid program: %s", text_string(&command), text_string(&error));
  text_free(&source);
  text_free(&error);
  text_free(&command);
  mlirContextDestroy(context);
  return EXIT_CLEAN;
}

const Command command_gen = {
    .name = "gen",
    .operands = "",
    .summary = "Print one generated program, under its pipeline line.",
    .options = OPTION(PROFILE) | OPTION(SEED) | WISH_OPTIONS,
    .run = gen,
};
