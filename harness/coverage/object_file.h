// The functions of one member of a static archive: x86-64 ELF, with a section for each function.
#ifndef HARNESS_COVERAGE_OBJECT_FILE_H
#define HARNESS_COVERAGE_OBJECT_FILE_H

#include "support/arena.h"
#include "support/text.h"

#include <stdint.h>

typedef struct ObjectFunction ObjectFunction;

// A place in a function that the linker fills in.
typedef struct {
  uint32_t offset;
  uint8_t before, after;    // the linker may rewrite these many bytes on each side of the offset
  const char *symbol;       // mangled; may be empty
  ObjectFunction *function; // when the symbol is a function of this member
} Reference;

struct ObjectFunction {
  const char *symbol; // mangled
  const uint8_t *bytes;
  size_t size;
  uint64_t address;      // in a linked file; 0 in an archive
  bool weak;             // the linker may have kept another member's copy
  bool apart;            // cold or start-up code, which the linker puts elsewhere
  Reference *references; // by offset
  size_t reference_count;
  uint32_t *switch_targets; // the offsets that its jump tables hold
  size_t switch_target_count;
  const uint8_t *loaded; // for the caller: where it is in this process
  bool wanted;           // for the caller
};

typedef struct {
  ObjectFunction *functions; // in the order of their sections
  size_t count;
} ObjectFile;

// Everything lives in the arena. On failure, appends the archive's name and the cause.
bool object_file_read(const char *archive, const char *member, Arena *arena, ObjectFile *file,
                      Text *error);

#endif
