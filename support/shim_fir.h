// Flang's dialects, which have no C API. Accessors only: decisions belong on the C side.
// shim_fir.cpp implements this, or shim_fir_absent.cpp in a build without flang.
#ifndef SUPPORT_SHIM_FIR_H
#define SUPPORT_SHIM_FIR_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

bool shim_fir_available(void);
void shim_fir_register_dialects(MlirDialectRegistry registry);
void shim_fir_register_passes(void);

typedef enum {
  FIR_NONE, // not one of the types below
  FIR_REF,  // also fir.llvm_ptr
  FIR_HEAP,
  FIR_PTR,
  FIR_ARRAY,
  FIR_RECORD,
  FIR_LOGICAL,
  FIR_INTEGER,
  FIR_CHARACTER,
  FIR_BOX,
  FIR_CLASS,
  FIR_BOXCHAR,
  FIR_BOXPROC,
  FIR_SHAPE,
  FIR_SHAPE_SHIFT,
  FIR_SHIFT,
  FIR_SLICE,
  FIR_FIELD,
  FIR_DUMMY_SCOPE,
  FIR_TYPE_DESCRIPTOR,
  FIR_EXPRESSION, // hlfir.expr, whose element is a scalar or an array as in a box
} FirKind;

// A length or an extent that the type does not state is INT64_MIN.
typedef struct {
  FirKind kind;
  MlirType element;       // of a reference, array or box; otherwise null
  int64_t count;          // a rank, a record's fields, or a character's length
  const int64_t *extents; // an array's; its rank is 0 when it is assumed
  unsigned bytes;         // the KIND of a logical, integer or character
  MlirStringRef name;     // a record's
  bool is_volatile, is_packed, has_length_parameters;
} FirType;
FirType shim_fir_type(MlirType type);

// Owned by the context.
typedef struct {
  MlirStringRef name;
  MlirType type;
} FirField;
// Requires a record with such a field.
FirField shim_fir_field(MlirType record, size_t index);

// The type in a #fir.type_is or #fir.class_is; null for any other attribute.
MlirType shim_fir_guarded_type(MlirAttribute guard);

#ifdef __cplusplus
}
#endif
#endif
