// Looks for grown inputs on which the source ends, and for those that reach more. Deterministic.
#ifndef ORACLE_COMPARE_GROWN_SEARCH_H
#define ORACLE_COMPARE_GROWN_SEARCH_H

#include "oracle/compare/run_pair.h"
#include "oracle/compare/search.h"

typedef struct {
  LIST(GrowthChoices) parents; // of runs that were the first to reach something
  uint8_t *seen;               // owned; by block id
  Rng rng;
  uint64_t work; // in steps
} GrownSearch;

GrownSearch grown_search_begin(RunPair *pair, const Search *search);
void grown_search_free(GrownSearch *search);
// Grows an input, and leaves it in the pair. True when the source ended on it; the source machine
// then holds what it reached.
bool grown_search_next(GrownSearch *search, RunPair *pair);

#endif
