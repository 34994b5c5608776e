// The answer of `deps`, as text, as JSON and for Graphviz.
#ifndef HARNESS_CLI_PRINT_DEPS_H
#define HARNESS_CLI_PRINT_DEPS_H

#include "oracle/program/dependence.h"

// One pair of statements. Either may be null.
typedef struct {
  const Dependence *before, *after;
} DepsRow;

typedef struct {
  Statement slot, culprit;
  const char *type;
  const char *blocker; // null when nothing is known to stand in the way
  bool is_gone;        // the passes removed it
} DepsAlloca;

typedef struct {
  const char *path, *function;
  const char *pipeline; // null when there is nothing to compare with
  LIST(DepsRow) rows;
  LIST(DepsAlloca) allocas;
} DepsReport;

void print_deps_text(const DepsReport *report);
void print_deps_json(const DepsReport *report);
void print_deps_dot(const DepsReport *report);

#endif
