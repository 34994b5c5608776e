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
} Document;

// On failure `error` names the file and the cause. Free the document either way.
bool document_read(Document *document, const char *path, Text *error);
Document document_read_or_die(const char *path);
void document_free(Document *document);
// Whether the file names a pipeline. If not, `error` says what to do.
bool document_require_pipeline(const Document *document, Text *error);
// Overwrites `source` with the section, below enough empty lines to keep its line numbers true.
void document_section(const Document *document, size_t index, Text *source);
// The section's first line, or 0 when the file is not split.
unsigned document_section_line(const Document *document, size_t index);
// Parses the first section that has the function, or else the first that parses; with none, the
// process ends with the parser's message. `function` may be null.
MlirModule document_pick_or_die(const Document *document, MlirContext context, const char *function,
                                Text *source);

#endif
