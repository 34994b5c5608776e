// Memory, as the writes that made it. A log is never changed, so paths share their past, and a read
// looks back only as far as it must. The null log holds zeros.
#ifndef ORACLE_SMT_WRITE_LOG_H
#define ORACLE_SMT_WRITE_LOG_H

#include "oracle/smt/encoder.h"

// What the outside left in every object before the run.
const WriteLog *write_log_start(Encoder *encoder);
const WriteLog *write_log_put(Encoder *encoder, const WriteLog *log, Spot spot, const Word *word);
// A null `length` fills the whole object.
const WriteLog *write_log_fill(Encoder *encoder, const WriteLog *log, Spot spot, Term length,
                               const Word *byte);
const WriteLog *write_log_copy(Encoder *encoder, const WriteLog *log, Spot to, Spot from,
                               Term length);
// The outside may replace the contents of each writable object that has escaped by now, in its
// turn after the latest event. `can_replay` says whether the interpreter can be told to.
const WriteLog *write_log_yield(Encoder *encoder, const WriteLog *log, bool can_replay);
const WriteLog *write_log_merge(Encoder *encoder, Term condition, const WriteLog *a,
                                const WriteLog *b);

Word write_log_read(Encoder *encoder, const WriteLog *log, Spot spot, unsigned size);

Spot spot_plus(Spot spot, uint64_t bytes);

#endif
