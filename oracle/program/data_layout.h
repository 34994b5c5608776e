// A module's data layout: byte order, alignments and pointer widths, looked up as LLVM does.
#ifndef ORACLE_PROGRAM_DATA_LAYOUT_H
#define ORACLE_PROGRAM_DATA_LAYOUT_H

#include <mlir-c/IR.h>

typedef enum {
  LAYOUT_NATURAL, // none is stated, and no LLVM function asks: a scalar is aligned to its size
  LAYOUT_ASSUMED, // none is stated, so the passes take MLIR's default alignments
  LAYOUT_STATED,
} LayoutKind;

typedef struct {
  LayoutKind kind;
  MlirAttribute specification; // null unless stated
  bool big_endian;
  unsigned index_width;
} DataLayout;

DataLayout data_layout_of_module(MlirOperation module);
bool data_layout_equal(const DataLayout *a, const DataLayout *b);

// Alignments are in bytes.
uint64_t data_layout_integer_align(const DataLayout *layout, unsigned width);
uint64_t data_layout_real_align(const DataLayout *layout, unsigned width);
void data_layout_pointer(const DataLayout *layout, unsigned address_space, unsigned *width,
                         uint64_t *align);

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

static inline uint64_t power_of_two_ceiling(uint64_t value) {
  return value <= 1 ? 1 : 1ULL << (64 - __builtin_clzll(value - 1));
}

#endif
