// What is known of each pass, a row a pass.
#ifndef PASSES_TABLE_H
#define PASSES_TABLE_H

#include <stddef.h>

typedef enum {
  // Takes the buffers that a function is passed to be disjoint, as affine dependence analysis does.
  PASS_ASSUMES_DISTINCT = 1 << 0,
  // On a module, carries facts from call sites into private functions.
  PASS_CROSSES_CALLS = 1 << 1,
  PASS_PROMOTES = 1 << 2,    // means to leave no slot that is only loaded and stored
  PASS_ONLY_AFFINE = 1 << 3, // promotes by forwarding affine stores, and knows no other access
} PassTrait;

// A source file of the compiler. Its functions count when one of its roots can reach them.
typedef struct {
  const char *library, *file;
  const char *roots[4]; // parts of mangled names; none means every function that is not a template
  const char *group;    // under which coverage counts it; null for the pass's name
} PassSource;

typedef struct {
  const char *name; // one that ends in '-' stands for every unlisted pass that starts so
  unsigned traits;
  const PassSource *code; // ends with a zeroed one; may be null
} PassRow;

// Ends with a zeroed row.
extern const PassRow pass_table[];
// A zeroed row for a pass that the table lacks.
const PassRow *pass_row(const char *name);

#endif
