// Judges the functions of one module in several forks, which inherit both of its versions.
#ifndef HARNESS_SANDBOX_FUNCTION_POOL_H
#define HARNESS_SANDBOX_FUNCTION_POOL_H

#include "harness/sandbox/job.h"

// Requires a judge that has its output. Sends the outcomes to the socket in the functions' order,
// as partial replies, at least one a second. The first takes the reply's notice along.
void function_pool_judge(const Case *input, Judge *judge, const Program *program, Reply *reply,
                         int socket);

#endif
