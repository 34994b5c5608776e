// Proves that the target refines the source, or finds an input on which it does not.
#ifndef ORACLE_COMPARE_PROVE_H
#define ORACLE_COMPARE_PROVE_H

#include "oracle/compare/judgement.h"
#include "oracle/compare/run_pair.h"
#include "oracle/smt/attempt.h"

// Sets the judgement's proof. `tested` is what the inputs so far came to, and the result is what
// the verdict is now. Where that is `ok` or `miscompile` and was not, the pair's input shows it,
// and has just been run.
Verdict prove(RunPair *pair, ProofOptions options, Verdict tested, Judgement *judgement);

// One that is ready for attempt_begin.
Attempt prove_attempt(const RunPair *pair);

#endif
