// The functions that make up the passes, and their blocks, as loaded in this process.
#ifndef HARNESS_COVERAGE_PASS_CODE_H
#define HARNESS_COVERAGE_PASS_CODE_H

#include "harness/coverage/basic_blocks.h"
#include "support/list.h"

typedef struct {
  const char *group; // a pass, or an implementation of the slot interfaces
  const char *name;
  size_t first_block, block_count;
  uint64_t shape; // see CodeBlocks
  bool weak;      // as a header's inline function or template is
} CodeFunction;

typedef struct {
  LIST(CodeFunction) functions; // a group's are together
  LIST(CodeBlock) blocks;       // a function's are together; no two have the same address
  LIST(const char *) omissions; // what could not be found, and why
  Arena arena;
} PassCode;

// A linked file as some process has loaded it.
typedef struct {
  const char *path;
  uintptr_t bias;
} CodeImage;

#define EVERY_PASS "*"

// Each of these finds the promotion passes, and those that `passes` lists between commas; it may be
// null, or EVERY_PASS. False, with the reason appended, when no pass is found. Free the result in
// either case.

// For this process. Takes a source file from the first shared object that has symbols for it, as a
// preloaded or unstripped one does, and else from the static archives in that folder.
bool pass_code_find(PassCode *code, const char *passes, const char *archive_folder, Text *why_not);
// For any process, by symbols alone. A block's `code` is then an address in that process.
bool pass_code_find_in_images(PassCode *code, const char *passes, const CodeImage *images,
                              size_t count, Text *why_not);
void pass_code_free(PassCode *code);

#endif
