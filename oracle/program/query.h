// What may be asked of an imported module from outside the oracle.
#ifndef ORACLE_PROGRAM_QUERY_H
#define ORACLE_PROGRAM_QUERY_H

#include <stdbool.h>
#include <stddef.h>

// A module in the interpreter's form. It keeps no op, so a pass may change the module afterwards.
typedef struct Program Program;

// The functions that have a body, in source order.
size_t program_function_count(const Program *program);
const char *program_function_name(const Program *program, size_t index);
// -1 when there is no such function.
long program_function_index(const Program *program, const char *name);
bool program_function_is_public(const Program *program, size_t index);
// A rule that the module breaks although MLIR's verifier accepts it, or null.
const char *program_broken_rule(const Program *program);
// An assumption that the user should hear about once, or null.
const char *program_notice(const Program *program);
// Whether a memory access or allocation was removed, split or moved in the function, or in any
// function when the name is null.
bool program_changed(const Program *before, const Program *after, const char *function);

#endif
