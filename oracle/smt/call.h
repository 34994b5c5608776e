// Calls, and the promises that come with them.
#ifndef ORACLE_SMT_CALL_H
#define ORACLE_SMT_CALL_H

#include "oracle/smt/encoder.h"

// Those that a call in any dialect may have.
extern const char call_attributes[];

// Encodes the version's whole run: its function on the encoder's arguments, and the return.
void call_entry(Encoder *encoder);
// Encodes an op that has a Wrapping.
void call_keep_promises(Encoder *encoder, const Instr *instr, Encode *encode);

#endif
