#include "oracle/interp/aliasing.h"

#include "oracle/interp/observe.h"
#include "support/shim_llvm.h"

#include <mlir-c/BuiltinAttributes.h>

enum { MAX_TOUCHES = 1 << 22 };

// The latest access to one byte with this metadata.
typedef struct Touch {
  const Metadata *aliasing;
  bool is_write;
  uint32_t activation;
  uint64_t time;
  struct Touch *next;
} Touch;

struct AliasLog {
  Map touches;      // by address
  Map declarations; // an alias scope to when it was last declared
  Map tag_pairs;    // to 1 when they may alias, and 2 when not
  uint64_t time, count;
  Arena arena;
};

static AliasLog *log_of(Machine *machine) {
  if (!machine->alias_log)
    machine->alias_log = xcalloc(1, sizeof(AliasLog));
  return machine->alias_log;
}

void aliasing_clear(Machine *machine) {
  AliasLog *log = machine->alias_log;
  if (!log)
    return;
  map_free(&log->touches);
  map_free(&log->declarations);
  map_free(&log->tag_pairs);
  arena_free(&log->arena);
  free(log);
  machine->alias_log = NULL;
}

void aliasing_declare_scope(Machine *machine, MlirAttribute scope) {
  AliasLog *log = log_of(machine);
  map_slot(&log->declarations, pointer_key(scope.ptr))->number = ++log->time;
}

void aliasing_forget(Machine *machine, const Object *object) {
  for (uint64_t i = 0; machine->alias_log && i < object->size; i++) {
    MapValue *touches = map_find(&machine->alias_log->touches, object->address + i);
    if (touches)
      touches->pointer = NULL;
  }
}

// TBAA. A scalar type's one member is its parent.

static MlirAttribute parent_of(MlirAttribute type) {
  return shim_llvm_tbaa_member(type, 0).type;
}

// Null when the types have different roots.
static MlirAttribute common_ancestor(MlirAttribute a, MlirAttribute b) {
  for (; a.ptr; a = parent_of(a))
    for (MlirAttribute other = b; other.ptr; other = parent_of(other))
      if (other.ptr == a.ptr)
        return a;
  return a;
}

// Moves to the member that holds the offset.
static void descend(ShimTbaaPlace *place) {
  ShimTbaaPlace holder = shim_llvm_tbaa_member(place->type, 0), next;
  for (size_t i = 1;
       (next = shim_llvm_tbaa_member(place->type, i)).type.ptr && next.offset <= place->offset; i++)
    holder = next;
  place->type = holder.type;
  place->offset -= holder.offset;
}

// Whether `inner` may be an access to what `outer` accesses, or to a part of it.
static bool may_be_within(ShimTbaaPlace outer, ShimTbaaPlace inner, MlirAttribute common) {
  if (outer.type.ptr == outer.access_type.ptr && outer.type.ptr == common.ptr)
    return true;
  while (outer.type.ptr && outer.type.ptr != inner.type.ptr)
    descend(&outer);
  return outer.type.ptr &&
         (outer.offset == inner.offset || outer.type.ptr == outer.access_type.ptr ||
          inner.type.ptr == inner.access_type.ptr);
}

static bool tags_may_alias(AliasLog *log, MlirAttribute first, MlirAttribute second) {
  if (!first.ptr || !second.ptr || first.ptr == second.ptr)
    return true;
  MapValue *known =
      map_slot(&log->tag_pairs, hash_combine(pointer_key(first.ptr), pointer_key(second.ptr)));
  if (!known->number) {
    ShimTbaaPlace a = shim_llvm_tbaa_tag(first), b = shim_llvm_tbaa_tag(second);
    MlirAttribute common = common_ancestor(a.access_type, b.access_type);
    known->number =
        !common.ptr || may_be_within(a, b, common) || may_be_within(b, a, common) ? 1 : 2;
  }
  return known->number == 1;
}

// Alias scopes.

static intptr_t length_of(MlirAttribute array) {
  return array.ptr ? mlirArrayAttrGetNumElements(array) : 0;
}

static bool rules_out(const AliasLog *log, MlirAttribute others, MlirAttribute scope,
                      uint64_t since) {
  const MapValue *declared = map_find(&log->declarations, pointer_key(scope.ptr));
  for (intptr_t i = 0; i < length_of(others); i++)
    if (mlirArrayAttrGetElement(others, i).ptr == scope.ptr)
      return !declared || declared->number < since;
  return false;
}

// Whether, in some domain, all of `scopes` are among `others`, and none was declared anew.
static bool scopes_exclude(const AliasLog *log, MlirAttribute scopes, MlirAttribute others,
                           uint64_t since) {
  for (intptr_t i = 0; others.ptr && i < length_of(scopes); i++) {
    MlirAttribute domain = shim_llvm_scope_domain(mlirArrayAttrGetElement(scopes, i));
    bool all = true;
    for (intptr_t j = 0; all && j < length_of(scopes); j++) {
      MlirAttribute scope = mlirArrayAttrGetElement(scopes, j);
      all = shim_llvm_scope_domain(scope).ptr != domain.ptr || rules_out(log, others, scope, since);
    }
    if (all)
      return true;
  }
  return false;
}

// Inlining may bring any two of the source's accesses together. The target's are held only to what
// an analysis of one function would conclude.
static const char *broken_promise(const Machine *machine, const Touch *old, const Touch *new) {
  const Metadata *a = old->aliasing, *b = new->aliasing;
  if (!old->is_write && !new->is_write)
    return NULL;
  // LLVM keeps the mark on a load that it speculates.
  bool is_inherited =
      machine->is_target && machine->observer->refinement.source->program->has_invariant_loads;
  if (!is_inherited && ((a->is_invariant && new->is_write) || (b->is_invariant && old->is_write)))
    return "a write to memory that a load declares invariant";
  if (machine->is_target && old->activation != new->activation)
    return NULL;
  if (!tags_may_alias(machine->alias_log, a->tbaa, b->tbaa))
    return "accesses that overlap although their TBAA tags rule that out";
  if (scopes_exclude(machine->alias_log, a->scopes, b->others, old->time) ||
      scopes_exclude(machine->alias_log, b->scopes, a->others, old->time))
    return "accesses that overlap although their alias scopes rule that out";
  return NULL;
}

void aliasing_check(Machine *machine, const Scope *scope, uint64_t address, uint64_t size,
                    Access access) {
  AliasLog *log = log_of(machine);
  Touch new = {scope->aliasing, access & ACCESS_WRITE, scope->activation, ++log->time, NULL};
  for (uint64_t at = address; at < address + size; at++) {
    MapValue *first = map_slot(&log->touches, at);
    Touch *same = NULL;
    for (Touch *old = first->pointer; old; old = old->next) {
      bool is_same_op = old->aliasing == new.aliasing;
      same = is_same_op && old->is_write == new.is_write ? old : same;
      const char *broken = is_same_op ? NULL : broken_promise(machine, old, &new);
      if (broken) {
        machine_since(machine, 2);
        machine_stop(machine, STOP_UB, "%s", broken);
      }
    }
    if (!same && ++log->count > MAX_TOUCHES)
      machine_stop(machine, STOP_LIMIT, "more than %d bytes are accessed with metadata",
                   MAX_TOUCHES);
    new.next = same ? same->next : first->pointer;
    if (same)
      *same = new;
    else
      first->pointer = arena_copy(&log->arena, &new, sizeof new);
  }
}
