#include "oracle/dialects/fir/inputs.h"

#include "oracle/dialects/fir/derived.h"

enum { MOST_PLAIN_DIMENSIONS = 3 };

// One element, or one code of an element whose length is open. Null when the type states none.
static const Type *unit_of(const Type *descriptor) {
  const Type *unit = descriptor->fields->type->element;
  for (unsigned rank = unit && unit->kind == TYPE_ARRAY ? unit->rank : 0; rank > 0; rank--)
    unit = unit->element;
  return unit;
}

static int64_t make_box_extent(InputMaker *maker, unsigned rank) {
  int64_t limit = rank > MOST_PLAIN_DIMENSIONS ? 2 : make_extent(maker, rank);
  bool is_short = maker->style % 2 == 1 && !maker->input->extent && rng_below(&maker->rng, 2);
  return is_short ? (int64_t)rng_below(&maker->rng, (uint64_t)limit) : limit;
}

static void make_dimensions(InputMaker *maker, const FirEntity *entity, Box *box) {
  box->rank = entity->has_open_rank ? (unsigned)rng_below(&maker->rng, 3) : entity->rank;
  for (unsigned i = 0; i < box->rank; i++) {
    BoxDimension *it = &box->dimensions[i];
    bool is_stated = i < entity->rank && entity->extents[i] != DYNAMIC;
    it->extent = is_stated ? entity->extents[i] : make_box_extent(maker, box->rank);
    bool is_shifted = entity->holder && maker->style == STYLE_RANDOM && it->extent;
    it->lower = is_shifted ? (int64_t)rng_below(&maker->rng, 5) - 2 : 1;
  }
  box_set_contiguous(box);
}

// Every box is contiguous, which suits a CONTIGUOUS dummy argument as well as any other.
void fir_make_descriptor(InputMaker *maker, const Type *type, Cell *cells) {
  FirEntity entity = fir_entity(NULL, type->source);
  entity.unit = unit_of(type);
  if (!entity.unit) {
    type_fill(type, TAINT_UNSPECIFIED, cells);
    return;
  }
  Box box = box_of_entity(&entity);
  int64_t length = entity.has_open_length ? make_extent(maker, 1) : 1;
  box.element_size *= length;
  box.type_info =
      derived_address(maker->machine, derived_find(maker->machine->program, entity.unit));
  make_dimensions(maker, &entity, &box);
  Type owner = {.kind = TYPE_POINTER, .element = entity.unit};
  if (!entity.holder || !make_is_null(maker, &owner))
    box.base = make_buffer(maker, &owner, (uint64_t)box_element_count(&box) * (uint64_t)length);
  if (fir_kind(type) != FIR_BOXCHAR) {
    box_encode(type, &box, cells);
  } else {
    cells[BOXCHAR_BASE] = box.base;
    cells[BOXCHAR_LENGTH] = cell_index(length);
  }
}

void fir_make_strided(const Type *type, Cell *cells) {
  FirEntity entity = fir_entity(NULL, type->source);
  Box box = box_decode(type, cells);
  if (box.taint || !box.rank || entity.holder == FIR_HEAP ||
      (entity.rank && entity.extents[0] != DYNAMIC))
    return;
  box.dimensions[0].extent = (box.dimensions[0].extent + 1) / 2;
  box.dimensions[0].stride *= 2;
  box_encode(type, &box, cells);
}
