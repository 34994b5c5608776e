// Reads the files of --from. They are parsed in a fork, so that the caller survives any of them and
// its context stays as it was.
#ifndef HARNESS_WORKER_LOAD_SEEDS_H
#define HARNESS_WORKER_LOAD_SEEDS_H

#include "harness/input/seeds.h"
#include "harness/judge/judge.h"

// `pipeline` stands for each file's own unless it is null. Says what it leaves out, and ends the
// process when that is everything, or a path cannot be read. The caller sets the flags.
SeedSet *load_seeds_or_die(MlirContext context, const char *const *paths, size_t count,
                           const char *pipeline, const JudgeOptions *options);

#endif
