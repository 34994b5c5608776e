// The functions that make up the passes, and their blocks, as loaded in this process.
#ifndef HARNESS_COVERAGE_PASS_CODE_H
#define HARNESS_COVERAGE_PASS_CODE_H

#include "harness/coverage/basic_blocks.h"
#include "support/list.h"

typedef struct {
  const char *group; // a pass, or an implementation of the slot interfaces
  const char *name;
  size_t first_block, block_count;
} CodeFunction;

typedef struct {
  LIST(CodeFunction) functions; // a group's are together
  LIST(CodeBlock) blocks;       // a function's are together; no two have the same address
  LIST(const char *) omissions; // what could not be found, and why
  Arena arena;
} PassCode;

// Reads the static archives in that folder. False, with the reason appended, when no pass is found.
// Free the result in either case.
bool pass_code_find(PassCode *code, const char *archive_folder, Text *why_not);
void pass_code_free(PassCode *code);

#endif
