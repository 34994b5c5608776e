// Control flow on terms: paths part under conditions and meet again, and loops are unrolled.
#ifndef ORACLE_SMT_FLOW_H
#define ORACLE_SMT_FLOW_H

#include "oracle/smt/encoder.h"

// Narrows the guard, and returns the state to come back to.
State flow_enter(Encoder *encoder, Term condition);
// Keeps what was done since flow_enter where its condition holds.
void flow_leave(Encoder *encoder, State outer, Term condition);

// Where paths meet. A zeroed one has none.
typedef struct {
  struct Edge *edges;
} Junction;
// Adds the present path with its values. It counts where `selector` holds and no earlier one's
// does.
void flow_add_edge(Encoder *encoder, Junction *junction, Term selector, Scalars *values);
// Makes the state that of all the paths, and returns their values, which have the types of `like`.
// With no path, the guard is false and the values are null.
Scalars *flow_join(Encoder *encoder, Junction *junction, const Register *like, uint32_t count);

// Encodes a region whose entry arguments are set, and returns the `count` values that leave it.
Scalars *flow_region(Encoder *encoder, const Region *region, uint32_t count);
// The same for a region that frees its allocas on exit.
Scalars *flow_scope(Encoder *encoder, const Region *region, uint32_t count);
// Runs the first of the op's regions whose condition holds, or else `otherwise`, for the results.
void flow_choose(Encoder *encoder, const Instr *instr, const Term *conditions, uint32_t otherwise);
// For a terminator: where `condition` holds the path goes to the successor, and else it goes on.
void flow_branch(Encoder *encoder, const Instr *instr, Term condition, uint32_t successor,
                 uint32_t first_operand);

enum { MOST_UNCOUNTED_TRIPS = 10000 }; // after which a loop with no index is a gap: it may not end

typedef struct {
  Junction exits;
  Term guard;
  unsigned trips; // that depended on the input
} Unrolling;
Unrolling flow_loop(const Encoder *encoder);
// Leaves the loop with these values unless `goes_on`. Returns whether to encode another trip.
bool flow_trip(Encoder *encoder, Unrolling *loop, Term goes_on, Scalars *values);
Scalars *flow_end_loop(Encoder *encoder, Unrolling *loop, const Register *like, uint32_t count);

// A nest of counted loops, whose carried values are in the op's results.
typedef struct Nest {
  const Instr *instr;
  unsigned rank;
  Term lower[MAX_RANK], upper[MAX_RANK], step[MAX_RANK], point[MAX_RANK];
  bool is_unsigned, is_parallel;
  void (*body)(Encoder *encoder, const struct Nest *nest);
  void *context;
  size_t first_touch;
} Nest;
void flow_nest(Encoder *encoder, Nest *nest);
// Gives the op's results the values of its last operands.
void flow_start_results(Encoder *encoder, const Instr *instr);
// Bodies of a nest. Both give the op's first region the point, and run it.
void flow_carry(Encoder *encoder, const Nest *nest);
Scalars *flow_iteration(Encoder *encoder, const Nest *nest);

#endif
