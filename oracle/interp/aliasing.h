// Holds accesses to their metadata: TBAA tags, alias scopes and `invariant`.
#ifndef ORACLE_INTERP_ALIASING_H
#define ORACLE_INTERP_ALIASING_H

#include "oracle/interp/loan.h"

// Stops the run if the scope's metadata says that this access and an earlier one cannot overlap.
void aliasing_check(Machine *machine, const Scope *scope, uint64_t address, uint64_t size,
                    Access access);
// Earlier accesses are in another instance of the alias scope than later ones.
void aliasing_declare_scope(Machine *machine, MlirAttribute scope);
// The object begins a new life.
void aliasing_forget(Machine *machine, const Object *object);
void aliasing_clear(Machine *machine);

#endif
