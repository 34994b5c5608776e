// Up to 16 bytes of memory, as one number in the module's byte order, with each bit's taints.
#ifndef ORACLE_SMT_WORD_H
#define ORACLE_SMT_WORD_H

#include "oracle/smt/scalar.h"

// Allocations are numbered alike in both versions as far as the outside can see them. A number
// from outside that is used as a pointer has the allocation in its top bits.
enum {
  FIRST_SYMBOL = 1,
  FIRST_ARGUMENT = 1024,
  FIRST_FOREIGN = 2048, // known only through pointers that memory holds or that calls return
  FIRST_ESCAPED = 3072, // the function's own, in the order in which they escape
  FIRST_PRIVATE = 4096,
  OBJECT_LIMIT = 32768,
  VISIBLE_BITS = 12,
  OFFSET_BITS = 64 - VISIBLE_BITS,
};

typedef enum {
  PLANE_BITS,
  PLANE_UNDEF,
  PLANE_OPEN,
  PLANE_POISON,
  PLANE_DOUBT,
  PLANE_ADDRESS, // a piece of an address: it can be compared, but is in doubt once loaded
  PLANE_WRITTEN, // since the outside last had its turn
  PLANE_COUNT
} Plane;

typedef struct {
  Term planes[PLANE_COUNT];
  Term object; // of a word that is one whole address; else 0
} Word;

static inline unsigned word_width(const Word *word) {
  return word->planes[PLANE_BITS]->width;
}

Word word_of(Term bits);
// Zero bits that all have this taint.
Word word_tainted(Terms *terms, unsigned width, Plane plane);
Word word_from_scalar(const Scalar *scalar);
Scalar word_to_scalar(const Word *word);
Word word_ite(Term condition, const Word *a, const Word *b);
// Turns an address into the number that the outside knows it by, or a private one into doubt.
Word word_spell_out(const Word *whole);
// Only a whole address keeps its object.
Word word_extract(const Word *word, unsigned lowest, unsigned width);
Word word_concat(const Word *high, const Word *low);

// By place in memory.
Word word_bytes(const Word *word, unsigned first, unsigned count, bool big_endian);
// `first` may be null.
Word word_append(const Word *first, const Word *second, bool big_endian);

#endif
