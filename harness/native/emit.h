// The pieces of a driver's text: constants, addresses, and values on their way to and from memory.
#ifndef HARNESS_NATIVE_EMIT_H
#define HARNESS_NATIVE_EMIT_H

#include "oracle/compare/recorded_run.h"

// The name of an SSA value.
typedef const char *Name;

typedef struct {
  const RecordedRun *replica;
  MlirOperation module; // its symbols still have their own names
  const char *prefix;   // of every symbol in the text
  bool is_fir;
  Text *globals, *code;
  Text *obstacle;  // the first thing that could not be written
  unsigned *shows; // bit i: emit_runtime must define printer i
  unsigned values;
  Map placed;  // objects whose address a global holds by now
  Map strings; // by hash, the number of the global
  Arena arena;
} Emitter;

void emit_refuse(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2, 3);
void emit_line(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2, 3);
// A line that defines one value.
Name emit_value(Emitter *emitter, const char *format, ...) PRINTF_LIKE(2, 3);
const char *emit_type(Emitter *emitter, MlirType type);
// A reference to the symbol, under the name that it has in the closed module.
const char *emit_symbol(Emitter *emitter, const char *name);
// What a symbol of the program is called there. The caller frees it.
char *emit_rename(const char *prefix, const char *name);

// Makes the inputs and fills them.
void emit_inputs(Emitter *emitter);
Name emit_constant(Emitter *emitter, const RecordedValue *value);
// Returns the address of a copy of the value in memory.
Name emit_spill(Emitter *emitter, Name value, const Type *type);
// Null while native code cannot know it.
Name emit_address(Emitter *emitter, uint32_t id);
// Prints the memory, and learns the addresses that it holds.
void emit_show(Emitter *emitter, const char *label, Name address, const Image *image);
void emit_show_label(Emitter *emitter, const char *label);
// Writes the image's known bytes.
void emit_write(Emitter *emitter, Name address, const Image *image);

// The functions that print.
void emit_runtime(unsigned shows, Text *out);
void emit_free(Emitter *emitter);

#endif
