// The interpreter's scalar. Vectors, aggregates and memref descriptors are runs of cells.
#ifndef ORACLE_PROGRAM_CELL_H
#define ORACLE_PROGRAM_CELL_H

#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 Bits;
typedef __int128 SignedBits;
enum { MAX_WIDTH = 128 };

// Why a cell's unknown bits are unknown.
typedef enum {
  TAINT_NONE,
  TAINT_OPEN_NAN,    // a NaN from arithmetic: its sign and payload are open
  TAINT_ADDRESS,     // an address into `object`, or a piece of one
  TAINT_UNDEF,       // each unknown bit can take either value, whatever the others do
  TAINT_UNSPECIFIED, // some value that we cannot name, but not poison
  TAINT_DOUBTFUL,    // some value that we cannot name, perhaps poison
  TAINT_POISON,
} Taint;

// `bits` always holds one value that a real run could give, even under `unknown`. So a difference
// from a defined bit of the source is a true counterexample, however coarse the tracking was.
typedef struct {
  Bits bits;       // zero above the type's width
  Bits unknown;    // zero exactly when the taint is TAINT_NONE
  uint32_t object; // provenance, for TAINT_ADDRESS
  uint32_t origin; // the traced step that made the value; 0 when not tracing
  Taint taint;
  union {
    uint32_t loan;   // for TAINT_ADDRESS: the parameter that it is based on; see loan.h
    uint32_t freeze; // for a number that is TAINT_UNSPECIFIED: the freeze that gave it, or 0
  };
} Cell;

static inline bool cell_is_frozen(const Cell *cell) {
  return cell->taint == TAINT_UNSPECIFIED && cell->freeze;
}

// Stands in for undefined bits: unlike zero, it seldom equals a right answer by luck.
enum { UNDEFINED_BYTE = 0xa5 };
#define UNDEFINED_BITS (~(Bits)0 / 0xff * UNDEFINED_BYTE)

static inline Bits bits_mask(unsigned width) {
  return width >= MAX_WIDTH ? ~(Bits)0 : ((Bits)1 << width) - 1;
}

// Requires a width of at least 1.
static inline Bits bits_sign(unsigned width) {
  return (Bits)1 << ((width - 1) % MAX_WIDTH);
}

static inline SignedBits bits_signed(Bits bits, unsigned width) {
  return (SignedBits)((bits ^ bits_sign(width)) - bits_sign(width));
}

static inline unsigned bits_trailing_zeros(Bits bits) {
  if ((uint64_t)bits)
    return (unsigned)__builtin_ctzll((uint64_t)bits);
  return bits ? 64 + (unsigned)__builtin_ctzll((uint64_t)(bits >> 64)) : MAX_WIDTH;
}

// The number of bits up to the highest one that is set.
static inline unsigned bits_length(Bits bits) {
  if (bits >> 64)
    return MAX_WIDTH - (unsigned)__builtin_clzll((uint64_t)(bits >> 64));
  return bits ? 64 - (unsigned)__builtin_clzll((uint64_t)bits) : 0;
}

// Bits `width` to `2 * width` of the product.
static inline Bits bits_high_product(Bits a, Bits b, unsigned width, bool is_signed) {
  Bits a_low = (uint64_t)a, a_high = a >> 64, b_low = (uint64_t)b, b_high = b >> 64;
  Bits middle = (a_low * b_low >> 64) + (uint64_t)(a_high * b_low) + (uint64_t)(a_low * b_high);
  Bits top = a_high * b_high + (a_high * b_low >> 64) + (a_low * b_high >> 64) + (middle >> 64);
  Bits high = width >= MAX_WIDTH ? top : top << (MAX_WIDTH - width) | a * b >> width;
  if (is_signed)
    high -= ((a & bits_sign(width)) ? b : 0) + ((b & bits_sign(width)) ? a : 0);
  return high & bits_mask(width);
}

static inline Cell cell_of(Bits bits) {
  return (Cell){.bits = bits};
}

// Writes field by field. Copying a cell that was just built stalls the processor's store buffer.
static inline void cell_set(Cell *cell, uint64_t bits) {
  cell->bits = bits;
  cell->unknown = 0;
  cell->object = cell->origin = 0;
  cell->taint = TAINT_NONE;
  cell->loan = 0;
}

static inline Cell cell_index(int64_t value) {
  return cell_of((uint64_t)value);
}

static inline Cell cell_tainted(Bits bits, Bits unknown, Taint taint) {
  return (Cell){.bits = bits, .unknown = unknown, .taint = unknown ? taint : TAINT_NONE};
}

// Every bit unknown.
static inline Cell cell_unknown(Taint taint, unsigned width) {
  return cell_tainted(UNDEFINED_BITS & bits_mask(width), bits_mask(width), taint);
}

static inline Cell cell_poison(unsigned width) {
  return cell_unknown(TAINT_POISON, width);
}

// The taint of something computed from cells with these taints.
static inline Taint taint_join(Taint a, Taint b) {
  Taint high = a > b ? a : b, low = a > b ? b : a;
  if (high == TAINT_NONE || high >= TAINT_UNSPECIFIED)
    return high;
  bool only_undef = high == TAINT_UNDEF && (low == TAINT_NONE || low == TAINT_UNDEF);
  return only_undef ? TAINT_UNDEF : TAINT_UNSPECIFIED;
}

// The result of an op that mixes all its operands' bits; `taint` is their join.
static inline Cell cell_smeared(Bits bits, Taint taint, unsigned width) {
  if (taint == TAINT_NONE)
    return cell_of(bits);
  return cell_tainted(bits, bits_mask(width), taint_join(taint, TAINT_UNSPECIFIED));
}

#endif
