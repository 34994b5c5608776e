// The func, cf, arith and scf dialects, for the models that use them.
#ifndef GENERATORS_CORE_STANDARD_H
#define GENERATORS_CORE_STANDARD_H

#include "generators/core/core.h"

extern const Spelling standard_spelling;
extern const Feature *const scf_features[];

// Finishes a counted loop whose bounds are drafted and whose body takes an index and the carried
// values. Returns with the body open, the carried values observed and the index in scope.
typedef struct {
  GenNest nest;
  GenValue counter;
  GenValues carried, results;
} GenLoop;
GenLoop gen_open_loop(Gen *gen, Draft *draft, const char *terminator, const GenTypes *carried,
                      unsigned trips);
// The same with a counter of any type, and with nothing observed or put in scope.
GenLoop gen_open_bare_loop(Gen *gen, Draft *draft, const char *terminator, const GenType *counter,
                           const GenValues *initial, unsigned trips);
void gen_close_loop(Gen *gen, const GenLoop *loop);

#endif
