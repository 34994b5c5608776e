// What happened, in the field's words. Nothing is matched by a title, so its wording may change.
#ifndef TRIAGE_GROUP_TITLE_H
#define TRIAGE_GROUP_TITLE_H

#include "triage/group/signature.h"

// Appends a phrase such as "llvm.load is replaced by the value of an overwritten llvm.store".
void title_of_failure(const Evidence *evidence, Text *out);

#endif
