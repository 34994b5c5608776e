#include "generators/generator.h"
#include "harness/cli/commands/command.h"
#include "support/json.h"

static void print_plain(unsigned profile, const Catalog *catalog) {
  printf("profile %s%s\n", profile_name(profile),
         profile_is_available(profile) ? "" : " (not in this build)");
  for (unsigned i = 0; i < catalog->features.count; i++)
    printf("  %-24s %s\n", profile_feature_name(profile, i), profile_feature_summary(profile, i));
  puts("  pipelines, with their set and weight:");
  for (size_t i = 0; i < catalog->pipelines.count; i++) {
    const CatalogPipeline *row = &catalog->pipelines.items[i];
    printf("    %-10s %3u  %s\n", pipeline_set_name(row->set), row->weight, row->passes);
  }
}

static void print_json(unsigned profile, const Catalog *catalog) {
  for (unsigned i = 0; i < catalog->features.count; i++) {
    Text line = {0};
    json_open(&line, NULL, '{');
    json_string(&line, "profile", profile_name(profile));
    json_string(&line, "feature", profile_feature_name(profile, i));
    json_string(&line, "summary", profile_feature_summary(profile, i));
    json_print_line(&line);
  }
}

static ExitStatus features(const Options *options) {
  Recipe kind = {.version = (unsigned)options->generator_version};
  for (; kind.profile < profile_count(); kind.profile++)
    if (!options->profiles || options->profiles >> kind.profile & 1)
      (options->json ? print_json : print_plain)(kind.profile, catalog_of(&kind));
  return EXIT_CLEAN;
}

const Command command_features = {
    .name = "features",
    .operands = "",
    .summary = "List each profile's features, for --enable and --disable, and its pipelines.",
    .options = OPTION(PROFILE) | OPTION(GENERATOR_VERSION) | OPTION(JSON),
    .run = features,
};
