// Derived types at run time. A fir.type_info becomes an empty global, whose address stands for the
// type in descriptors.
#ifndef ORACLE_DIALECTS_FIR_DERIVED_H
#define ORACLE_DIALECTS_FIR_DERIVED_H

#include "oracle/dialects/fir/box.h"

// Null when the type is no record, or the module has no fir.type_info for it.
const Global *derived_find(const Program *program, const Type *record);
// The same while the module is being imported.
const Global *derived_import(const Importer *importer, const Type *record);
// The address of that global, or a null pointer.
Cell derived_address(const Machine *machine, const Global *info);
// The dynamic type of a box's elements; null when it is not a derived type that the module lists.
const Global *derived_of_box(const Machine *machine, const Box *box);
bool derived_extends(const Program *program, const Global *info, const Global *ancestor);

// Each takes one element of the type. A type with a final procedure stops the run as unsupported.
// Applies the default values, and makes pointer and allocatable components null.
void derived_initialize(Machine *machine, const Global *info, Cell element);
// Frees the allocatable components.
void derived_destroy(Machine *machine, const Global *info, Cell element);
// After a copy of its bytes, gives the element allocatable components of its own.
void derived_unshare(Machine *machine, const Global *info, Cell element);

// The same for each element of a box, whatever its type.
typedef void DerivedAction(Machine *machine, const Global *info, Cell element);
void derived_for_each(Machine *machine, const Box *box, DerivedAction *action);

// Gives the box fresh contiguous memory on the heap.
void box_allocate(Machine *machine, Box *box);
// Copies the bytes of each element; a scalar `from` is repeated. The two must not overlap.
void box_copy(Machine *machine, const Box *to, const Box *from);
// A contiguous copy on the heap, which shares the original's allocatable components.
Box box_clone(Machine *machine, const Box *box);

#endif
