// A module's data layout: byte order, alignments and pointer widths, looked up as LLVM does.
#ifndef ORACLE_LAYOUT_H
#define ORACLE_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  bool big_endian;
} Layout;

uint64_t layout_integer_align(const Layout *layout, unsigned width);

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

static inline uint64_t power_of_two_ceiling(uint64_t value) {
  return value <= 1 ? 1 : 1ULL << (64 - __builtin_clzll(value - 1));
}

#endif
