// The encoder's counterparts of memory_load and its kin, with the same rules.
#ifndef ORACLE_SMT_ACCESS_H
#define ORACLE_SMT_ACCESS_H

#include "oracle/smt/allocation.h"

// Checks an access and says where it lands. An `align` of 0 checks no alignment.
Spot access_check(Encoder *encoder, const Scalar *pointer, Term size, uint64_t align,
                  Access access);
void access_read(Encoder *encoder, Spot spot, const Type *type, Scalar *cells);
void access_write(Encoder *encoder, Spot spot, const Type *type, Scalars cells);
// The same, with the check.
Spot access_load(Encoder *encoder, const Scalar *pointer, const Type *type, uint64_t align,
                 Scalar *cells);
Spot access_store(Encoder *encoder, const Scalar *pointer, const Type *type, uint64_t align,
                  Scalars cells);
void access_copy(Encoder *encoder, const Scalar *to, uint64_t to_align, const Scalar *from,
                 uint64_t from_align, Term size, bool may_overlap);
void access_fill(Encoder *encoder, const Scalar *to, uint64_t align, const Scalar *byte, Term size);
void access_release(Encoder *encoder, const Scalar *pointer);
// For an atomic access, both before and after it: where other threads can reach the memory, they
// see all of it, and have their turn. `detail` must be the same in both versions.
void access_synchronize(Encoder *encoder, Spot spot, uint64_t detail);
// Makes the bytes invariant, or none of the object when `size` is 0.
void access_protect(Encoder *encoder, Spot spot, Term size);
// Whether two ranges share a byte.
Term access_overlap(Spot a, Term a_size, Spot b, Term b_size);

// As bytes_bitcast.
void access_bitcast(Encoder *encoder, const Type *from_type, Scalars from, const Type *to_type,
                    Scalar *to);

static inline Scalar access_offset(Scalar pointer, Term bytes) {
  pointer.bits = bv_add(pointer.bits, bytes);
  return pointer;
}

#endif
