// The planted faults. Each is one of four correct passes with one of its conditions dropped or
// bent.
#ifndef TESTS_MUTANTS_FAULTS_H
#define TESTS_MUTANTS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { HOST_FORWARD, HOST_DEAD_STORES, HOST_SUBVIEWS, HOST_PROMOTE } Host;

typedef enum {
  FLAW_NONE,
  FLAW_ARGUMENTS_ARE_DISTINCT,
  FLAW_BACK_EDGE_IGNORED,
  FLAW_BLOCK_ARGUMENTS_SWAPPED,
  FLAW_BULK_ACCESS_IGNORED,
  FLAW_BYTE_ORDER_IGNORED,
  FLAW_CALL_IGNORED,
  FLAW_CONVERSION_IS_NUMERIC,
  FLAW_CONVERSION_IS_REVERSED,
  FLAW_DECLARED_STORE_IGNORED,
  FLAW_DYNAMIC_OFFSET_IGNORED,
  FLAW_LOOP_BODY_IGNORED,
  FLAW_OFFSET_IGNORED,
  FLAW_REGION_IGNORED,
  FLAW_SIZE_IGNORED,
  FLAW_STORED_ADDRESS_IS_PRIVATE,
  FLAW_STRIDE_IGNORED,
  FLAW_SWITCH_PASSES_OLD_VALUE,
  FLAW_UNEQUAL_SUBSCRIPTS_DIFFER,
  FLAW_VECTOR_EXTENT_IGNORED,
  FLAW_VECTOR_SHAPE_IGNORED,
  FLAW_VOLATILE_ACCESS_IGNORED,
  FLAW_VOLATILE_IS_PLAIN,
} Flaw;

// Facts about the access that a pass is working on.
enum {
  IS_I8 = 1 << 0,
  IS_I16 = 1 << 1,
  IS_I32 = 1 << 2,
  IS_I64 = 1 << 3,
  IS_FLOAT = 1 << 4,
  IN_LOOP = 1 << 5,     // a structured one, or a cycle of blocks
  IN_BRANCH = 1 << 6,   // in a conditional region, or in a block other than its region's first
  BEHIND_VIEW = 1 << 7, // its address is not the allocation itself
};

typedef struct {
  const char *name;
  const char *profile; // of the dialect that it concerns; a control has a comma list
  Host host;
  Flaw flaw;
  unsigned only_if; // a rare fault needs two such facts, besides what its flaw needs
  const char *summary;
} Fault;

// The controls, which have FLAW_NONE, come first, in the order of Host.
extern const Fault faults[];
extern const size_t fault_count;

#endif
