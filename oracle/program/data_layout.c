#include "oracle/program/data_layout.h"

#include "support/ir.h"
#include "support/shim.h"
#include "support/shim_llvm.h"

#include <mlir-c/Dialect/LLVM.h>

static bool defines_llvm_function(MlirOperation module) {
  FOR_EACH_OP (op, mlirRegionGetFirstBlock(mlirOperationGetRegion(module, 0))) {
    if (ir_op_is(op, "llvm.func")
            ? !mlirBlockIsNull(mlirRegionGetFirstBlock(mlirOperationGetRegion(op, 0)))
            : ir_op_is(op, "builtin.module") && defines_llvm_function(op))
      return true;
  }
  return false;
}

DataLayout data_layout_of_module(MlirOperation module) {
  DataLayout layout = {.kind = LAYOUT_STATED, .specification = ir_attr(module, "dlti.dl_spec")};
  bool states_integers = false;
  layout.index_width = 64;
  for (size_t i = 0; i < shim_layout_entry_count(layout.specification); i++) {
    ShimLayoutEntry entry = shim_layout_entry(layout.specification, i);
    states_integers |= !mlirTypeIsNull(entry.type) && mlirTypeIsAInteger(entry.type);
    if (!mlirTypeIsNull(entry.type) && mlirTypeIsAIndex(entry.type) &&
        mlirAttributeIsAInteger(entry.value))
      layout.index_width = (unsigned)shim_scalar_bits(entry.value).low;
    if (ir_ref_is(entry.name, "dlti.endianness") && mlirAttributeIsAString(entry.value))
      layout.big_endian = ir_ref_is(mlirStringAttrGetValue(entry.value), "big");
  }
  if (!states_integers)
    layout.kind = defines_llvm_function(module) ? LAYOUT_ASSUMED : LAYOUT_NATURAL;
  return layout;
}

bool data_layout_equal(const DataLayout *a, const DataLayout *b) {
  return a->kind == b->kind && a->specification.ptr == b->specification.ptr;
}

// An entry's value is a vector of bit counts. 0 when it has no such element.
static uint64_t stated_bits(ShimLayoutEntry entry, size_t index) {
  if (!mlirAttributeIsADenseIntElements(entry.value) ||
      (int64_t)index >= mlirElementsAttrGetNumElements(entry.value))
    return 0;
  return shim_dense_bits(entry.value, index).low;
}

static uint64_t bits_to_align(uint64_t bits) {
  return power_of_two_ceiling(bits / 8 < UINT32_MAX ? bits / 8 : UINT32_MAX);
}

static uint64_t natural_align(unsigned width) {
  return power_of_two_ceiling((width + 7) / 8);
}

// The narrowest entry that is wide enough decides, or else the widest. LLVM always has entries
// up to i64, which the module's own replace.
uint64_t data_layout_integer_align(const DataLayout *layout, unsigned width) {
  if (layout->kind == LAYOUT_NATURAL)
    return natural_align(width);
  if (layout->kind == LAYOUT_ASSUMED)
    return width < 64 ? natural_align(width) : 4;
  unsigned best = width > 32 ? 64 : (unsigned)natural_align(width) * 8;
  uint64_t align = width > 32 ? 4 : natural_align(width);
  for (size_t i = 0; i < shim_layout_entry_count(layout->specification); i++) {
    ShimLayoutEntry entry = shim_layout_entry(layout->specification, i);
    if (mlirTypeIsNull(entry.type) || !mlirTypeIsAInteger(entry.type))
      continue;
    unsigned stated = mlirIntegerTypeGetWidth(entry.type);
    if (best < width ? stated >= best : stated >= width && stated <= best) {
      best = stated;
      align = bits_to_align(stated_bits(entry, 0));
    }
  }
  return align;
}

uint64_t data_layout_real_align(const DataLayout *layout, unsigned width) {
  for (size_t i = 0; i < shim_layout_entry_count(layout->specification); i++) {
    ShimLayoutEntry entry = shim_layout_entry(layout->specification, i);
    if (!mlirTypeIsNull(entry.type) && mlirTypeIsAFloat(entry.type) &&
        mlirFloatTypeGetWidth(entry.type) == width)
      return bits_to_align(stated_bits(entry, 0));
  }
  return natural_align(width);
}

// An address space without an entry is laid out as space 0.
void data_layout_pointer(const DataLayout *layout, unsigned address_space, unsigned *width,
                         uint64_t *align) {
  *width = 64;
  *align = 8;
  if (address_space)
    data_layout_pointer(layout, 0, width, align);
  for (size_t i = 0; i < shim_layout_entry_count(layout->specification); i++) {
    ShimLayoutEntry entry = shim_layout_entry(layout->specification, i);
    if (!mlirTypeIsNull(entry.type) && mlirTypeIsALLVMPointerType(entry.type) &&
        mlirLLVMPointerTypeGetAddressSpace(entry.type) == address_space) {
      *width = (unsigned)stated_bits(entry, 0);
      *align = bits_to_align(stated_bits(entry, 1));
    }
  }
}
