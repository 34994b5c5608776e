// Bytes that know which of their bits are defined, and how values are laid out in them.
#ifndef ORACLE_INTERP_BYTES_H
#define ORACLE_INTERP_BYTES_H

#include "oracle/program/type.h"

#include <string.h>

// Parallel arrays, an entry a byte. A zeroed Bytes is empty.
typedef struct {
  uint8_t *data;      // owned, in one block with `unknown` and `taint`
  uint8_t *unknown;   // as Cell.unknown
  uint8_t *taint;     // a Taint
  uint32_t *pointees; // owned; as Cell.object; null until an address is written
  uint32_t *loans;    // likewise, as Cell.loan
  uint64_t size;
  bool big_endian;
} Bytes;

// TAINT_NONE fills with zeros.
Bytes bytes_create(uint64_t size, Taint fill, bool big_endian);
Bytes bytes_clone(const Bytes *bytes);
// All from this offset on, borrowed.
Bytes bytes_from(const Bytes *bytes, uint64_t offset);
void bytes_free(Bytes *bytes);

// Every range below must lie inside its Bytes.
void bytes_fill(Bytes *bytes, uint64_t offset, uint64_t size, const Cell *byte);
// The ranges may overlap.
void bytes_move(Bytes *to, uint64_t to_offset, const Bytes *from, uint64_t from_offset,
                uint64_t size);
Cell bytes_at(const Bytes *bytes, uint64_t offset);
void bytes_read(const Bytes *bytes, uint64_t offset, const Type *type, Cell *cells);
// Padding between fields becomes undef, and the spare bits of an odd width unspecified.
void bytes_write(Bytes *bytes, uint64_t offset, const Type *type, const Cell *cells);

// For little-endian scalars of up to 8 bytes. The read returns false when a bit is unknown.
// Constant sizes let the compiler turn each copy into one move.
static inline bool bytes_read_defined(const Bytes *bytes, uint64_t offset, size_t size,
                                      Cell *cell) {
  uint64_t bits = 0, unknown = 0;
  memcpy(&unknown, bytes->unknown + offset, size);
  memcpy(&bits, bytes->data + offset, size);
  cell_set(cell, bits);
  return !unknown;
}

static inline void bytes_write_defined(Bytes *bytes, uint64_t offset, size_t size, uint64_t bits) {
  memcpy(bytes->data + offset, &bits, size);
  memset(bytes->unknown + offset, 0, size);
  memset(bytes->taint + offset, TAINT_NONE, size);
}

// The bits of a scalar or vector, as a bitcast counts them.
uint64_t bytes_bit_count(const Type *type);
// Requires scalars or vectors of the same bit count.
void bytes_bitcast(const Type *from_type, const Cell *from, const Type *to_type, Cell *to,
                   bool big_endian);

#endif
