// A folder of an engine's inputs, a file each. Both engines read it, and skip names with a leading
// dot.
#ifndef HARNESS_CAMPAIGN_ENGINE_CORPUS_H
#define HARNESS_CAMPAIGN_ENGINE_CORPUS_H

#include <stddef.h>

// Makes it if need be, and gives an empty one the simplest input.
void engine_corpus_prepare_or_die(const char *folder);
size_t engine_corpus_count(const char *folder);
// Copies in what the AFL++ instances under `output` have found, then removes that folder.
void engine_corpus_harvest(const char *folder, const char *output);

#endif
