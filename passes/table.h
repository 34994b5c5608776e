// What is known of each pass, a row a pass.
#ifndef PASSES_TABLE_H
#define PASSES_TABLE_H

#include <mlir-c/IR.h>

typedef enum {
  // Takes the buffers that a function is passed to be disjoint, as affine dependence analysis does.
  PASS_ASSUMES_DISTINCT = 1 << 0,
  // On a module, carries facts from call sites into private functions.
  PASS_CROSSES_CALLS = 1 << 1,
  PASS_PROMOTES = 1 << 2,        // means to leave no slot that is only loaded and stored
  PASS_ONLY_AFFINE = 1 << 3,     // promotes by forwarding affine stores, and knows no other access
  PASS_CHANGES_MEANING = 1 << 4, // does what it is told, whether or not that keeps the meaning
  PASS_ALWAYS_COVERED = 1 << 5,  // coverage counts its code even when no pipeline names it
  PASS_CLEANS_UP = 1 << 6,       // beside other passes, it has no say in what programs are made
} PassTrait;

// A source file of the compiler. Its functions count when one of its roots can reach them.
typedef struct {
  // With no library, only later versions have the file. There it stands for its group's next ones.
  const char *library, *file;
  const char *roots[4]; // parts of mangled names; none means every function that is not a template
  const char *group;    // under which coverage counts it; null for the pass's name
} PassSource;

// Lists are of names between commas, and may be null.
typedef struct {
  const char *name; // one that ends in '-' stands for every unlisted pass that starts so
  unsigned traits;
  const PassSource *code; // ends with a zeroed one; may be null
  // Why the module is outside the pass's contract, or null. May be null itself.
  const char *(*unmet)(MlirOperation module);
  const char *safety; // an option without which it has PASS_CHANGES_MEANING; may be null

  const char *profiles; // whose programs suit it; null when no campaign runs it
  const char *needs;    // features that make the shapes it looks for
  const char *avoids;   // features that break its contract, or that it refuses
  // The version of the generators from which `--passes all` runs its `uses`. 0 when it has none,
  // and the profiles list its pipelines. A released row keeps these fields; a change is a second
  // row.
  unsigned since;
  const char *const *uses; // pipelines, with @ for its name; end with null
} PassRow;

// Ends with a zeroed row.
extern const PassRow pass_table[];
// A zeroed row for a pass that the table lacks.
const PassRow *pass_row(const char *name);

#endif
