// New code for a mutant, written as IR with gaps for the values and types in hand.
#ifndef GENERATORS_MUTATE_IR_PIECE_H
#define GENERATORS_MUTATE_IR_PIECE_H

#include "generators/mutate_ir/mutation.h"

enum { PIECE_VALUES = 4 };

// The body of a function that takes the values as %v0, %v1... and gives them back as %r0, %r1...
// It may also name %cond, an i1; %other, a second value of the first one's type; and %out, a new
// argument of the type that `out` spells. The text has these gaps:
//   $T      the first value's type; if that is a memref, $E its element and $C how many it has
//   $X $Y   a memref's extents as "2x3x", and as "?x?x"
//   $N $P   a small number, and a positive one; the same throughout a piece
//   $(...)  once for each value, between commas, with # its number and @ its type
//   $[...]  once for each extent, between commas, with # its number and @ the extent
//   `...`   left out when there are no values
// These lines stand for no op:
#define PIECE_EARLY "\"piece.early\"() : () -> ()\n" // what precedes may go to the function's start
#define PIECE_SOON "\"piece.soon\"() : () -> ()\n"   // or to where the first value is made
#define PIECE_HOLE "`$(%h#) =` \"piece.hole\"() : () -> ($(@))\n" // for statements, with results
typedef struct {
  unsigned styles;
  const char *text, *out;
} Piece;

typedef struct {
  size_t count;
  MlirValue values[PIECE_VALUES], results[PIECE_VALUES];
  MlirOperation hole; // null unless the piece has one; the caller fills and erases it
} PieceUse;

// Puts one of the pieces before the op. False when none suits the function and the values.
bool piece_insert(Mutation *mutation, const Piece *pieces, size_t count, MlirOperation before,
                  PieceUse *use);
void piece_free_cache(Mutation *mutation);

#endif
