// The dynamic linker binds each of libMLIR's calls when it is first made. A forked worker forgets
// that when it ends, so each new one would pay again, in lookups and in page faults.
#ifndef SUPPORT_BINDING_H
#define SUPPORT_BINDING_H

// Binds libMLIR's calls of MLIR and LLVM functions now, as LD_BIND_NOW would have at the start.
// Runs none of the library's code.
void binding_complete(void);

#endif
