#include "generators/views/geometry.h"

static bool either_unknown(Measure left, Measure right) {
  return left.actual == VIEW_UNKNOWN || right.actual == VIEW_UNKNOWN;
}

Measure measure_sum(Measure left, Measure right) {
  if (either_unknown(left, right))
    return measure_stated(VIEW_UNKNOWN);
  return (Measure){left.actual + right.actual, left.is_stated && right.is_stated};
}

// As in MLIR's type inference, a stated zero absorbs a dynamic factor.
Measure measure_product(Measure left, Measure right) {
  if (measure_spelled(left) == 0 || measure_spelled(right) == 0)
    return measure_stated(0);
  if (either_unknown(left, right))
    return measure_stated(VIEW_UNKNOWN);
  return (Measure){left.actual * right.actual, left.is_stated && right.is_stated};
}

void geometry_make_identity(Geometry *geometry) {
  Measure stride = measure_stated(1);
  for (unsigned i = geometry->rank; i-- > 0;) {
    geometry->strides[i] = stride;
    stride = measure_product(stride, geometry->sizes[i]);
  }
  geometry->offset = measure_stated(0);
  geometry->is_identity = true;
}

static unsigned declared_alignment(MlirValue address) {
  if (!mlirValueIsAOpResult(address))
    return 1;
  MlirAttribute alignment = ir_attr(mlirOpResultGetOwner(address), "alignment");
  return mlirAttributeIsNull(alignment) ? 1 : (unsigned)mlirIntegerAttrGetValueInt(alignment);
}

static void read_layout(Geometry *geometry, const GenType *type) {
  MlirAttribute layout = mlirMemRefTypeGetLayout(type->mlir);
  bool is_strided = mlirAttributeIsAStridedLayout(layout);
  if (!is_strided && mlirAffineMapIsIdentity(mlirAffineMapAttrGetValue(layout))) {
    geometry_make_identity(geometry);
    geometry->room = type->count;
    return;
  }
  geometry->is_mapped = !is_strided;
  geometry->offset =
      measure_stated(is_strided ? mlirStridedLayoutAttrGetOffset(layout) : VIEW_UNKNOWN);
  for (unsigned i = 0; i < geometry->rank; i++)
    geometry->strides[i] =
        measure_stated(is_strided ? mlirStridedLayoutAttrGetStride(layout, i) : VIEW_UNKNOWN);
}

Geometry geometry_of(const GenSlot *slot) {
  if (slot->detail)
    return *(const Geometry *)slot->detail;
  const GenType *type = slot->layout;
  Geometry geometry = {.element = type->element,
                       .rank = type->shape.rank,
                       .space = !mlirAttributeIsNull(mlirMemRefTypeGetMemorySpace(type->mlir)),
                       .root = slot,
                       .alignment = declared_alignment(slot->address.mlir)};
  for (unsigned i = 0; i < geometry.rank; i++)
    geometry.sizes[i] =
        (Measure){type->shape.extents[i], !mlirShapedTypeIsDynamicDim(type->mlir, i)};
  read_layout(&geometry, type);
  return geometry;
}

GenShape geometry_shape(const Geometry *geometry) {
  GenShape shape = {.rank = geometry->rank};
  for (unsigned i = 0; i < shape.rank; i++)
    shape.extents[i] = geometry->sizes[i].actual;
  return shape;
}

const GenType *geometry_type(Gen *gen, const Geometry *geometry) {
  Builder *builder = &gen->builder;
  int64_t sizes[MAX_RANK], strides[MAX_RANK];
  bool is_plain = geometry->is_identity && !geometry->space;
  for (unsigned i = 0; i < geometry->rank; i++) {
    sizes[i] = measure_spelled(geometry->sizes[i]);
    strides[i] = measure_spelled(geometry->strides[i]);
    is_plain &= geometry->sizes[i].is_stated;
  }
  if (is_plain)
    return build_buffer_type(builder, geometry->element, geometry_shape(geometry));
  MlirAttribute layout = mlirAttributeGetNull(), space = mlirAttributeGetNull();
  if (!geometry->is_identity)
    layout = mlirStridedLayoutAttrGet(builder->context, measure_spelled(geometry->offset),
                                      geometry->rank, strides);
  if (geometry->space)
    space = build_number_attr(builder, builder->i64, geometry->space);
  MlirType type = mlirMemRefTypeGet(geometry->element->mlir, geometry->rank, sizes, layout, space);
  return build_custom_buffer_type(builder, type, geometry->element, geometry_shape(geometry));
}

GenSlot *geometry_finish_view(Gen *gen, Draft *draft, const Geometry *geometry) {
  GenValue view = draft_finish_value(&gen->builder, draft, geometry_type(gen, geometry));
  GenSlot *slot = gen_adopt_slot(gen, view, view.type, ORIGIN_ALIAS);
  slot->detail = arena_copy(&gen->arena, geometry, sizeof *geometry);
  return slot;
}
