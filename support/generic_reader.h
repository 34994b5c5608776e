// A quick way to read what MLIR printed in the generic form, with no locations and no indentation.
// Most lines differ only in their values, so MLIR's parser sees the rest of a line just once.
#ifndef SUPPORT_GENERIC_READER_H
#define SUPPORT_GENERIC_READER_H

#include "support/arena.h"
#include "support/list.h"
#include "support/map.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>

// It serves a library that is loaded at run time too, and so calls MLIR through a table.
// clang-format off
#define GENERIC_READER_FUNCTIONS(X)                                                                \
  X(AttributeParseGet) X(BlockAddArgument) X(BlockAppendOwnedOperation) X(BlockCreate)             \
  X(BlockDestroy) X(BlockGetFirstOperation) X(ContextIsRegisteredOperation)                        \
  X(DictionaryAttrGetElement) X(DictionaryAttrGetNumElements) X(FunctionTypeGetInput)              \
  X(FunctionTypeGetNumInputs) X(FunctionTypeGetNumResults) X(FunctionTypeGetResult)                \
  X(IdentifierStr) X(LocationUnknownGet) X(ModuleCreateParse) X(ModuleDestroy)                     \
  X(ModuleFromOperation) X(ModuleGetBody) X(OperationClone) X(OperationCreate) X(OperationDestroy) \
  X(OperationGetAttributeByName) X(OperationGetNextInBlock)                                        \
  X(OperationGetNumDiscardableAttributes) X(OperationGetResult) X(OperationSetOperands)            \
  X(OperationStateAddAttributes) X(OperationStateAddOperands) X(OperationStateAddOwnedRegions)     \
  X(OperationStateAddResults) X(OperationStateAddSuccessors) X(OperationStateGet)                  \
  X(RegionAppendOwnedBlock) X(RegionCreate) X(TypeParseGet) X(ValueGetType)                        \
  X(ValueReplaceAllUsesOfWith)
// clang-format on

typedef struct {
#define X(name) __typeof__(mlir##name) *(name);
  GENERIC_READER_FUNCTIONS(X)
#undef X
} GenericReaderCalls;

// Set the first two fields, and zero the rest.
typedef struct {
  const GenericReaderCalls *mlir;
  MlirContext context;
  Map shapes, types, values;
  LIST(MlirModule) models;
  Arena arena;
} GenericReader;

// Builds the module as MLIR's parser would, down to the order of uses, but does not verify it.
// Null for anything else that the text may hold: that is for MLIR's parser, with its messages.
MlirModule generic_reader_read(GenericReader *reader, const char *source);
void generic_reader_free(GenericReader *reader);

#endif
