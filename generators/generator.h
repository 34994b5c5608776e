// The generators' interface: a stream of choices in, a valid program and its pipeline out.
#ifndef GENERATORS_GENERATOR_H
#define GENERATORS_GENERATOR_H

#include <mlir-c/IR.h>
#include <stdbool.h>
#include <stdint.h>

// The one public function of every generated module.
#define GENERATED_ENTRY "test"

// A profile is an index below profile_count().
unsigned profile_count(void);
const char *profile_name(unsigned profile);
bool profile_find(const char *name, unsigned *profile);
// False when this build lacks a dialect of the profile. Building from it is then bad input.
bool profile_is_available(unsigned profile);
// The pipelines that suit the profile's programs, as bare lists such as "sroa,mem2reg".
unsigned profile_pipeline_count(unsigned profile);
const char *profile_pipeline(unsigned profile, unsigned index);

typedef enum { PIPELINES_PROMOTION, PIPELINES_NEIGHBOURS, PIPELINE_SET_COUNT } PipelineSet;
const char *pipeline_set_name(PipelineSet set);
bool pipeline_set_find(const char *name, PipelineSet *set);
PipelineSet profile_pipeline_set(unsigned profile, unsigned index);
// The pipeline's share of the effort, among the profile's others in its set.
unsigned profile_pipeline_weight(unsigned profile, unsigned index);

// Bit i stands for feature i of a profile.
typedef uint64_t FeatureSet;
unsigned profile_feature_count(unsigned profile);
const char *profile_feature_name(unsigned profile, unsigned feature);
const char *profile_feature_summary(unsigned profile, unsigned feature);

// Everything that decides a program.
typedef struct {
  unsigned profile;
  uint64_t seed;          // the source of choices when `choices` is null
  const uint8_t *choices; // borrowed; any byte string is a valid program
  size_t choice_count;
  FeatureSet forced_on, forced_off;
  unsigned size; // roughly the number of ops; 0 lets the choices decide
  // Unless one is forced, a seed picks a `promotion` pipeline by weight, and given choices any.
  bool forces_pipeline;
  unsigned pipeline; // an index below profile_pipeline_count()
} Recipe;

// The pipeline that the recipe's program gets when its choices ask for number `asked`.
unsigned recipe_pipeline(const Recipe *recipe, unsigned asked);

// A stream starts with the pipeline (1 byte), the features (8) and the size (2), low byte first.
enum { CHOICE_HEADER_SIZE = 11, GENERATED_SIZE_LIMIT = 65535 };

// The bytes [begin, end) that made one statement. Spans nest, and are listed by their beginning.
typedef struct {
  uint32_t begin, end;
  uint32_t depth; // the number of spans around it
} ChoiceSpan;

typedef struct {
  MlirModule module;       // the caller destroys it
  const char *pipeline;    // one of the profile's, picked by the choices
  unsigned pipeline_index; // differs from a forced one only if a forced feature does not suit that
  FeatureSet features;     // those switched on
  const uint8_t *choices; // the bytes consumed, which replay the program; valid until the next call
  size_t choice_count;
  const ChoiceSpan *spans; // valid until the next call
  size_t span_count;
} Generated;

// Caches and scratch memory for one context, which must outlive it.
typedef struct Generator Generator;
Generator *generator_create(MlirContext context);
void generator_destroy(Generator *generator);
Generated generator_build(Generator *generator, const Recipe *recipe);
// The same, recorded and perhaps guided: see script.h. With a guide, the recipe's choices must be
// a header and no more.
struct Prompter;
Generated generator_build_prompted(Generator *generator, const Recipe *recipe,
                                   struct Prompter *prompter);

#endif
