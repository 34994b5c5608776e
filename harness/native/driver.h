// The closed form: a module with a `@main` that builds the oracle's arguments, calls the function
// and prints what is observed on standard error. External functions repeat what the oracle's did.
#ifndef HARNESS_NATIVE_DRIVER_H
#define HARNESS_NATIVE_DRIVER_H

#include "harness/native/execute.h"
#include "oracle/compare/recorded_run.h"

#define DRIVER_BANNER "observations of @"
// Starts the line about an external call that the replica does not have at that point.
#define DRIVER_STRAY "an unexpected call to @"

Route driver_route(MlirOperation module, const Program *program);

// Closes the replica's source, or what passes made of it; the module is left as it is.
// On failure `obstacle` says why. Requires a usable replica.
bool driver_close(MlirOperation module, const RecordedRun *replica, Text *closed, Text *obstacle);

// Many programs with the same module attributes, run one after another. A zeroed one is empty.
typedef struct {
  MlirModule module;
  Text drivers, calls;
  unsigned shows, count;
  bool allocates;
} DriverBatch;

bool driver_batch_add(DriverBatch *batch, MlirOperation module, const RecordedRun *replica,
                      Text *obstacle);
// Requires a program in the batch, and leaves the batch empty.
void driver_batch_close(DriverBatch *batch, Text *closed);

#endif
