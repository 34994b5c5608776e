// One run of a function, written down so that native code can repeat it: what went in, what each
// external call saw and did, and what came out.
#ifndef ORACLE_COMPARE_RECORDED_RUN_H
#define ORACLE_COMPARE_RECORDED_RUN_H

#include "oracle/compare/run_pair.h"

enum { MAX_RECORDED_CALLS = 400, MAX_RECORDED_MEGABYTES = 64, NATIVE_POINTER_BYTES = 8 };

// An address that an image holds.
typedef struct {
  uint64_t at;
  uint32_t object;
  int64_t offset;
} Link;

// Bytes as native code lays them out, to be read as words of `unit` bytes.
typedef struct {
  uint8_t *data;
  uint8_t *known; // a clear bit is undefined, unspecified or part of an address
  uint64_t size;
  unsigned unit; // 1, 2, 4 or 8, and divides the size
  bool is_real, is_bf16, big_endian;
  const Link *links;
  size_t link_count;
} Image;

uint64_t image_word(const Image *image, const uint8_t *bytes, uint64_t index);

typedef struct {
  const char *label;
  const Type *type;
  const Cell *cells;
  Image image;
} RecordedValue;

typedef struct {
  const char *label;
  uint32_t object;
  Image seen;
  const Image *written; // what an external call left there; null when it changed nothing
} RecordedMemory;

// An external call, or the return.
typedef struct {
  const char *callee, *label; // null for the return
  RecordedValue *values, *results;
  RecordedMemory
      *memories; // each comes after a link to it, unless its place is known from the start
  size_t value_count, result_count, memory_count;
} RecordedEvent;

typedef struct {
  ObjectKind kind;
  const char *symbol;   // of a global or a function
  const Type *element;  // may be null
  const Image *initial; // of an input, or of a global that another module defines
  uint64_t align;
  uint32_t id, argument;
  bool freed;
} RecordedObject;

// A zeroed one is empty. Borrows types and names from the oracle and the program.
typedef struct {
  const Program *program;
  const char *entry;
  Verdict verdict; // of the run. Unless it is `ok`, the events stop early, and the last is a guess.
  Text obstacle;   // why not, or why the run cannot be written down
  bool usable;
  bool prints_are_defined; // what the program prints holds no unknown bit
  RecordedValue *arguments;
  size_t argument_count;
  LIST(RecordedObject) objects;
  LIST(RecordedEvent) events;
  Map object_indices;
  Arena arena;
} RecordedRun;

// Runs the pair's source. Globals that its target lacks, if it has one, are left out. Where the
// oracle lacks an op, the results and argument buffers are still listed, with every number known.
void recorded_run_record(RunPair *pair, RecordedRun *run);
// Requires an object that the recorded run mentions.
const RecordedObject *recorded_run_object(const RecordedRun *run, uint32_t id);
void recorded_run_free(RecordedRun *run);

#endif
