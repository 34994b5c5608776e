// The oracle's interface: import a module, run a function, judge one version against another.
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include "oracle/compare/judgement.h"
#include "oracle/program/dependence.h"
#include "oracle/program/query.h"
#include "support/arena.h"

#include <mlir-c/IR.h>

Oracle *oracle_create(MlirContext context);
void oracle_destroy(Oracle *oracle);

// Requires a module that verifies. Never fails: what the oracle lacks stops the runs that reach it.
// The program lives in `arena`.
const Program *oracle_import(Oracle *oracle, Arena *arena, MlirOperation module);

// Whether later imports keep what a proof needs, which is slower.
void oracle_import_for_proofs(Oracle *oracle, bool wanted);

// Whether the function can take the values given by hand. If not, appends why to `error`.
bool oracle_check_given(Oracle *oracle, const Program *program, const char *function,
                        const char *given, Text *error);

// Runs the function, on its first input if it has arguments. Appends what it prints and then each
// result to `output`, a line each, and remarks to `remarks`. Anything but VERDICT_OK means that the
// run stopped early, and the last remark says where and why.
Verdict oracle_run(Oracle *oracle, const Program *program, const char *function,
                   const OracleOptions *options, Text *output, Text *remarks);
// Runs the function as oracle_run does, and then its other version, unless that is null, on the
// same input. Each fills its element of `found`, as far as it gets.
Verdict oracle_find_dependences(Oracle *oracle, const Program *before, const Program *after,
                                const char *function, const OracleOptions *options,
                                Dependences found[2], Text *remarks);

#endif
