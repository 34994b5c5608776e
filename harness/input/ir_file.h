// A file as a user has it: any common encoding, text or bytecode, perhaps a lit test in sections.
#ifndef HARNESS_INPUT_IR_FILE_H
#define HARNESS_INPUT_IR_FILE_H

#include "harness/input/run_lines.h"

#include <mlir-c/IR.h>

typedef struct {
  size_t start, end; // in the document's text
  unsigned line;     // of its start
  bool expects_error;
} Section;

typedef struct {
  const char *path; // borrowed
  Text text;        // bytecode, or UTF-8 with plain newlines
  Arena arena;
  LIST(Section) sections; // at least one
  Strings pipelines;      // those that the file names itself
} IrFile;

// On failure `error` names the file and the cause. Free the document either way.
bool ir_file_read(IrFile *document, const char *path, Text *error);
IrFile ir_file_read_or_die(const char *path);
void ir_file_free(IrFile *document);
// Whether the file names a pipeline. If not, `error` says what to do.
bool ir_file_require_pipeline(const IrFile *document, Text *error);
// Overwrites `source` with the section, below enough empty lines to keep its line numbers true.
void ir_file_section(const IrFile *document, size_t index, Text *source);
// The section's first line, or 0 when the file is not split.
unsigned ir_file_section_line(const IrFile *document, size_t index);
// Parses the first section that has the function, or else the first that parses; with none, the
// process ends with the parser's message. `function` may be null.
MlirModule ir_file_pick_or_die(const IrFile *document, MlirContext context, const char *function,
                               Text *source);

#endif
