// One case: a program or its recipe, the passes, the function, and how it is judged.
#ifndef HARNESS_JUDGE_CASE_H
#define HARNESS_JUDGE_CASE_H

#include "generators/generator.h"
#include "harness/judge/judge.h"

// Everything is borrowed.
typedef struct {
  const char *name;      // of the source, for diagnostics
  Text source;           // without one, the program is generated
  const Recipe *recipe;  // null unless the program is a generated one
  const char *pipeline;  // null keeps the generator's
  const char *function;  // null for all
  const char *arguments; // values by hand, a line each; may be null
  // If not 0, every function but this one (counting from 1) is first made a declaration.
  unsigned isolate;
  // If not 0, the passes may try only the rewrite patterns before this one, counting from 1.
  unsigned first_refused;
  bool keeps_locations; // in the text of its output
  // If not 0, so many forks judge the functions, whose outcomes come as partial replies.
  unsigned jobs;
  int socket; // where those go; the sandbox sets it
  JudgeOptions options;
} Case;

#define CASE_NAME "case.mlir"

static inline Case case_of_recipe(const Recipe *recipe, const char *pipeline,
                                  JudgeOptions options) {
  return (Case){.name = CASE_NAME,
                .recipe = recipe,
                .pipeline = pipeline,
                .function = GENERATED_ENTRY,
                .options = options};
}

// Appends the recipe's program under its pipeline line. When it does not verify, returns false with
// the reason in `error`.
bool case_generate(MlirContext context, const Case *input, Text *source, Text *error);

#endif
