// The build without flang: nothing is registered, so no type is FIR's.
#include "support/shim_fir.h"

bool shim_fir_available(void) {
  return false;
}

void shim_fir_register_dialects(MlirDialectRegistry /*registry*/) {}

void shim_fir_register_passes(void) {}

FirType shim_fir_type(MlirType /*type*/) {
  return {};
}

FirField shim_fir_field(MlirType /*record*/, size_t /*index*/) {
  return {};
}

MlirType shim_fir_guarded_type(MlirAttribute /*guard*/) {
  return {};
}
