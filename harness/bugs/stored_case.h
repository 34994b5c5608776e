// A stored failure as a case that can be judged again.
#ifndef HARNESS_BUGS_STORED_CASE_H
#define HARNESS_BUGS_STORED_CASE_H

#include "harness/judge/case.h"
#include "triage/store/store.h"

// One of its forms, under its own settings, for the compiler that `with` names. Borrows from the
// form.
Case stored_case(const StoredCase *found, const CaseForm *form, const JudgeOptions *with);
// A miscompile from a campaign with --prove may need the solver to show again.
ProofOptions stored_case_proof(const StoredCase *found, ProofOptions given);
// Whether it shows only against a second compiler. The store names none, since reading a database
// must never run a program.
bool stored_case_needs_second(const StoredCase *found);
// Appends the flags under which `check` sees it as its campaign did, each after a space.
void stored_case_put_flags(const StoredCase *found, Text *out);
// Appends the command of its campaign's compiler. False, with nothing, for the linked MLIR.
bool stored_case_put_tool(const StoredCase *found, Text *out);
// Only the flags that name its compiler.
void stored_case_put_compiler(const StoredCase *found, Text *out);

#endif
