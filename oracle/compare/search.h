// Proposes inputs that may reach more of a function. Deterministic, and runs nothing itself.
#ifndef ORACLE_COMPARE_SEARCH_H
#define ORACLE_COMPARE_SEARCH_H

#include "oracle/interp/machine.h"

typedef struct {
  int64_t integer;
  double real;
} Constant;

typedef struct {
  const Program *program;
  const Function *function;
  Rng rng;
  LIST(Constant) constants; // of the function and its callees
  LIST(Input) parents;      // inputs that were the first to reach something
  uint8_t *seen;            // owned; by block id: what they reached
  int64_t largest;          // the largest constant that may be a size; 0 when there is none
  int64_t full_size;        // the least static size of an argument that is not small, or 0
  unsigned proposals;
} Search;

Search search_begin(const Program *program, const Function *function);
void search_free(Search *search);
// Takes note of a run of the source, however it ended.
void search_learn(Search *search, const Input *input, const Machine *source);
// Requires that a run was learnt from.
Input search_propose(Search *search);
// Sets the integer arguments to the sizes of the static arrays. False when there are none such.
bool search_full_size(const Search *search, Input *input);
// After undefined behaviour in the source, makes the input's buffers larger or more aligned.
// False when that cannot help.
bool search_repair(const Search *search, Input *input, const Machine *source);

#endif
