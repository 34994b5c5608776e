// The bugs of stock MLIR that ship with slotsmith: the corpus's files with `// signature:` lines.
#ifndef HARNESS_BUGS_KNOWN_H
#define HARNESS_BUGS_KNOWN_H

#include "harness/sandbox/sandbox.h"
#include "triage/store/store.h"

typedef struct KnownBugs KnownBugs;

// For the compilers and the memory limit that the options name. Knows none when the corpus is not
// installed.
KnownBugs *known_bugs_load(MlirContext context, const JudgeOptions *options);
void known_bugs_destroy(KnownBugs *known);

// The files with this final signature, each followed by its upstream report if it has one; else
// null. A file counts only while the compiler under test still fails on it, so that a regression
// cannot pass for a bug that has been fixed. For a regression, the second compiler must pass it
// too. The result lasts as long as `known`.
const char *known_bugs_find(KnownBugs *known, const char *signature);
// Makes a reduced bug `known` if it has such files, unless its status has ever been set. `alias` is
// null or empty, or the signature that its case has on another compiler.
void known_bugs_mark(KnownBugs *known, Store *store, int64_t id, const char *alias);

#endif
