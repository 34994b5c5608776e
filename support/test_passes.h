// Upstream's test passes: the only drivers of some of its loop, buffer and vector transformations.
#ifndef SUPPORT_TEST_PASSES_H
#define SUPPORT_TEST_PASSES_H

// Registers those that the linked MLIR was built with.
void test_passes_register(void);

#endif
