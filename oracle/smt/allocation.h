// The encoder's allocations: what they are, whether they live, and who can reach them.
#ifndef ORACLE_SMT_ALLOCATION_H
#define ORACLE_SMT_ALLOCATION_H

#include "oracle/smt/encoder.h"

typedef enum { LIFE_LIVE, LIFE_DORMANT, LIFE_DEAD } Life;

// Null when the version has none of that number.
Allocation *allocation_find(const Encoder *encoder, uint32_t id);
// One that exists before the run. It has escaped, unless the caller says otherwise.
Allocation *allocation_add(Encoder *encoder, uint32_t id, ObjectKind kind);
// Gives it a size and an alignment that the solver may not choose.
void allocation_fix(Encoder *encoder, Allocation *allocation, Term size, uint64_t align);
// `count` elements, or bytes when `element` is null, whose bits all have the taint of `fill`.
// Returns a pointer to its start.
Scalar allocation_make(Encoder *encoder, ObjectKind kind, const Type *element, Term count,
                       uint64_t align, Plane fill);
Scalar allocation_start(const Encoder *encoder, uint32_t id);
// Where a pointer points, be it an address or a number from outside. Null is in object 0.
Spot allocation_resolve(Encoder *encoder, const Scalar *pointer);

Term allocation_size(Encoder *encoder, Term object);
Term allocation_align(Encoder *encoder, Term object); // a logarithm
Term allocation_kind(Encoder *encoder, Term object);
Term allocation_is_aligned(Encoder *encoder, Spot spot, uint64_t align);
Term allocation_holds(Encoder *encoder, Spot spot, Term size);
// Whether a witness can hold a buffer of its size and alignment, with this offset.
Term allocation_is_modest(Encoder *encoder, Spot spot);
Term allocation_is_read_only(Encoder *encoder, Term object);
Term allocation_is_unlisted(Encoder *encoder, Term object);
// Whether the outside could reach it when the encoder's `escapes` had this value.
Term allocation_is_visible(Encoder *encoder, Term object, uint32_t escapes);

Term allocation_life(Encoder *encoder, const WriteLog *lives, Term object);
void allocation_set_life(Encoder *encoder, Term object, Life life);

// A place in the stack. Native code keeps a slot for longer than the program may use it.
typedef struct {
  size_t slots, native;
} StackMark;
StackMark allocation_mark(const Encoder *encoder);
// Ends the slots that were made since the mark.
void allocation_pop(Encoder *encoder, StackMark mark, bool natively);
// The same for a jump back in the stack, which other paths do not make.
void allocation_restore(Encoder *encoder, StackMark mark);

// An object escapes where some path may let it. Too early only gives the outside more freedom.
void allocation_escape(Encoder *encoder, Term object);
void allocation_note_store(Encoder *encoder, Term container, Term pointee);
void allocation_note_copy(Encoder *encoder, Term to, Term from);

#endif
