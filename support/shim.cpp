#include "support/shim.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Pass.h>
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/BuiltinTypes.h>

using namespace mlir;

static ShimBits toBits(const APInt &value) {
  APInt wide = value.zextOrTrunc(128);
  return {wide.extractBitsAsZExtValue(64, 0), wide.extractBitsAsZExtValue(64, 64)};
}

ShimBits shim_scalar_bits(MlirAttribute scalar) {
  if (auto real = dyn_cast<FloatAttr>(unwrap(scalar)))
    return toBits(real.getValue().bitcastToAPInt());
  APInt value = cast<IntegerAttr>(unwrap(scalar)).getValue();
  return value.getBitWidth() <= 64 ? ShimBits{value.getZExtValue(), 0} : toBits(value);
}

ShimBits shim_dense_bits(MlirAttribute dense, size_t index) {
  auto elements = cast<DenseElementsAttr>(unwrap(dense));
  if (auto complex = dyn_cast<ComplexType>(elements.getElementType())) {
    if (isa<FloatType>(complex.getElementType())) {
      auto pair = elements.getValues<std::complex<APFloat>>()[index / 2];
      return toBits((index % 2 ? pair.imag() : pair.real()).bitcastToAPInt());
    }
    auto pair = elements.getValues<std::complex<APInt>>()[index / 2];
    return toBits(index % 2 ? pair.imag() : pair.real());
  }
  if (isa<FloatType>(elements.getElementType()))
    return toBits(elements.getValues<APFloat>()[index].bitcastToAPInt());
  return toBits(elements.getValues<APInt>()[index]);
}

MlirAttribute shim_scalar_attr(MlirType type, ShimBits bits) {
  Type scalar = unwrap(type);
  unsigned width = scalar.isIndex() ? 64 : scalar.getIntOrFloatBitWidth();
  APInt value(width, ArrayRef<uint64_t>{bits.low, bits.high});
  if (auto real = dyn_cast<FloatType>(scalar))
    return wrap(Attribute(FloatAttr::get(scalar, APFloat(real.getFloatSemantics(), value))));
  return wrap(Attribute(IntegerAttr::get(scalar, value)));
}

void shim_nest_implicitly(MlirOpPassManager manager) {
  unwrap(manager)->setNesting(OpPassManager::Nesting::Implicit);
}
