// What is known of a term's value without a solver.
#ifndef ORACLE_SMT_BV_FACTS_H
#define ORACLE_SMT_BV_FACTS_H

#include "oracle/smt/bv.h"

// Sets `maybe`, `lowest` and `highest` from those of the operands.
void bv_facts_derive(struct TermNode *term);
// Whether BV_ADD, BV_SUB or BV_MUL is sure not to overflow.
bool bv_facts_fit(BvOp op, bool is_signed, Term a, Term b);

#endif
