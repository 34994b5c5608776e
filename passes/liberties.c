#include "passes/liberties.h"

#include "oracle/program/input.h"
#include "support/text.h"

#include <fnmatch.h>
#include <string.h>

typedef struct {
  const char *passes; // a shell pattern
  Liberty liberty;
  const char *option; // null when the pass always takes the liberty
  const char *value;  // that the option must have; "true" for a flag
  bool is_default;
} Row;

static const Row rows[] = {
    {"affine-super-vectorize", LIBERTY_REASSOCIATE, "vectorize-reductions", "true", false},
    {"affine-parallelize", LIBERTY_REASSOCIATE, "parallel-reductions", "true", false},
    {"convert-vector-to-llvm", LIBERTY_REASSOCIATE, "reassociate-fp-reductions", "true", false},
    {"test-vector-*reduction*", LIBERTY_REASSOCIATE, NULL, NULL, true},
    {"test-vector-unrolling-patterns", LIBERTY_REASSOCIATE, NULL, NULL, true},
    // A schedule may split, tile or vectorize a reduction.
    {"transform-interpreter", LIBERTY_REASSOCIATE, NULL, NULL, true},
    {"convert-vector-to-llvm", LIBERTY_NARROW_INDEX, "force-32bit-vector-indices", "true", true},
    {"*", LIBERTY_NARROW_INDEX, "index-bitwidth", "32", false},
    {"arith-emulate-wide-int", LIBERTY_NARROW_INDEX, NULL, NULL, true},
    {"convert-vector-to-llvm", LIBERTY_ALIGNED, "use-vector-alignment", "true", false},
    {"convert-math-to-llvm", LIBERTY_APPROXIMATE, NULL, NULL, true},
    {"convert-to-llvm", LIBERTY_APPROXIMATE, NULL, NULL, true},
    {"convert-vector-to-llvm", LIBERTY_APPROXIMATE, NULL, NULL, true}, // fma becomes fmuladd
    {"convert-math-to-funcs", LIBERTY_APPROXIMATE, NULL, NULL, true},
    {"math-expand-ops", LIBERTY_APPROXIMATE, NULL, NULL, true},
    {"*buffer-deallocation*", LIBERTY_OWNERSHIP, NULL, NULL, true},
    {"bufferization-lower-deallocations", LIBERTY_OWNERSHIP, NULL, NULL, true},
    {"buffer-*hoisting", LIBERTY_OWNERSHIP, NULL, NULL, true},
    {"buffer-results-to-out-params", LIBERTY_OWNERSHIP, NULL, NULL, true},
    {"optimize-allocation-liveness", LIBERTY_OWNERSHIP, NULL, NULL, true},
    {"promote-buffers-to-stack", LIBERTY_OWNERSHIP, NULL, NULL, true},
};

// The last mention counts, as for LLVM's command line.
static bool applies(const Row *row, const char *options) {
  bool is_taken = row->is_default;
  for (const char *at = options; row->option && (at = strstr(at, row->option)); at++) {
    const char *value = at + strlen(row->option);
    if (!strchr("{ \t\n", at[-1]) || !strchr("=} \t\n", *value))
      continue;
    bool is_bare = *value != '=';
    value += strspn(value, "=\"'{");
    is_taken = string_equal(row->value, "true") ? is_bare || strchr("tT1} ", *value)
                                                : string_starts_with(value, row->value);
  }
  return is_taken;
}

unsigned pass_liberties(const char *pass, const char *options) {
  unsigned liberties = 0;
  for (const Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (applies(row, options) && fnmatch(row->passes, pass, 0) == 0)
      liberties |= row->liberty;
  return liberties;
}
