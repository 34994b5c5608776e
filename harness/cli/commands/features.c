#include "generators/generator.h"
#include "harness/cli/commands/command.h"
#include "support/json.h"

static void print_plain(unsigned profile) {
  printf("profile %s%s\n", profile_name(profile),
         profile_is_available(profile) ? "" : " (not in this build)");
  for (unsigned i = 0; i < profile_feature_count(profile); i++)
    printf("  %-24s %s\n", profile_feature_name(profile, i), profile_feature_summary(profile, i));
  puts("  pipelines, with their set and weight:");
  for (unsigned i = 0; i < profile_pipeline_count(profile); i++)
    printf("    %-10s %3u  %s\n", pipeline_set_name(profile_pipeline_set(profile, i)),
           profile_pipeline_weight(profile, i), profile_pipeline(profile, i));
}

static void print_json(unsigned profile) {
  for (unsigned i = 0; i < profile_feature_count(profile); i++) {
    Text line = {0};
    json_open(&line, NULL, '{');
    json_string(&line, "profile", profile_name(profile));
    json_string(&line, "feature", profile_feature_name(profile, i));
    json_string(&line, "summary", profile_feature_summary(profile, i));
    json_print_line(&line);
  }
}

static ExitStatus features(const Options *options) {
  for (unsigned profile = 0; profile < profile_count(); profile++)
    if (!options->profiles || options->profiles >> profile & 1)
      (options->json ? print_json : print_plain)(profile);
  return EXIT_CLEAN;
}

const Command command_features = {
    .name = "features",
    .operands = "",
    .summary = "List each profile's features, for --enable and --disable, and its pipelines.",
    .options = OPTION(PROFILE) | OPTION(JSON),
    .run = features,
};
