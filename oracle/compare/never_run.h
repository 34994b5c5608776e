// Finds what the passes changed in code that no judged run reached.
#ifndef ORACLE_COMPARE_NEVER_RUN_H
#define ORACLE_COMPARE_NEVER_RUN_H

#include "oracle/compare/judgement.h"
#include "oracle/program/program.h"

// Fills `judgement->never_run`. `reached` goes by the source's block ids.
void never_run_list(const Function *source, const Function *target, const uint8_t *reached,
                    Judgement *judgement);

#endif
