#include "harness/export/folder.h"

#include "harness/export/shell.h"
#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void put_optional(const char *string, Text *out) {
  text_puts(out, string ? string : "");
}

static void put_input(const Export *export, Text *out) {
  text_puts(out, text_string(&export->input));
}

static void put_output(const Export *export, Text *out) {
  put_optional(export->output, out);
}

static void put_main(const Export *export, Text *out) {
  if (export->right)
    text_puts(out, export->main);
}

static void put_main_after(const Export *export, Text *out) {
  if (export->shown == SHOWN_BY_TWO_RUNS)
    text_puts(out, text_string(&export->confirmation->closed_after));
}

static void put_right(const Export *export, Text *out) {
  put_optional(export->right, out);
}

static void put_wrong(const Export *export, Text *out) {
  put_optional(export->wrong, out);
}

static void put_test(const Export *export, Text *out) {
  text_puts(out, export->test);
}

static void start_script(Text *out) {
  text_puts(out, "#!/usr/bin/env bash\n# Set LLVM_BIN to try the tools of another build.\n"
                 "set -o pipefail\ncd -- \"$(dirname -- \"$0\")\" || exit\n");
  shell_put_path(out);
}

static void put_reproduce_script(const Export *export, Text *out) {
  start_script(out);
  text_printf(out, "%s\n", export->command);
}

static void put_run_script(const Export *export, Text *out) {
  if (!export->right)
    return;
  start_script(out);
  text_printf(out, "echo 'Without the passes:'\n%s 2>&1\necho 'With them:'\n%s 2>&1\n",
              export->run_before, export->run_after);
}

// A file that gets no contents is not written.
static const struct {
  const char *name;
  void (*put)(const Export *export, Text *out);
  const char *purpose;
} files[] = {
    {EXPORT_INPUT, put_input, "the reproducer"},
    {"reproduce.sh", put_reproduce_script, "runs the stock tool on it"},
    {"output.mlir", put_output, "what the passes make of it"},
    {EXPORT_MAIN, put_main, "the reproducer with a @main that prints"},
    {EXPORT_MAIN_AFTER, put_main_after, "the output with the same @main"},
    {"run.sh", put_run_script, "runs that without and with the passes"},
    {"right.txt", put_right, "what it prints without them"},
    {"wrong.txt", put_wrong, "what it prints with them"},
    {"test.mlir", put_test, "a lit test"},
    {"issue.md", export_put_issue, "the text of an issue"},
};

void folder_check(const char *folder, bool force) {
  Arena arena = {0};
  struct stat status;
  if (!*folder || (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode)))
    die_bad_input("'%s' is not a folder", folder);
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    const char *path = arena_printf(&arena, "%s/%s", folder, files[i].name);
    if (!force && lstat(path, &status) == 0)
      die_bad_input("%s exists; --force overwrites it", path);
    if (file_refusal(path))
      die_bad_input("cannot write %s: %s", path, file_refusal(path));
  }
  arena_free(&arena);
}

static void create_folder(char *path) {
  for (char *at = path + 1;; at++) {
    char character = *at;
    if (character && character != '/')
      continue;
    *at = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
      die_bad_input("cannot create %s: %s", path, strerror(errno));
    *at = character;
    if (!character)
      return;
  }
}

void folder_write(const char *folder, const Export *export) {
  Arena arena = {0};
  Text contents = {0};
  create_folder(arena_strdup(&arena, folder));
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    const char *path = arena_printf(&arena, "%s/%s", folder, files[i].name);
    text_clear(&contents);
    files[i].put(export, &contents);
    if (!contents.length && unlink(path) != 0 && errno != ENOENT)
      die_bad_input("cannot remove %s: %s", path, strerror(errno));
    if (!contents.length)
      continue;
    file_replace_or_die(path, text_string(&contents));
    printf("  %-16s %s\n", files[i].name, files[i].purpose);
  }
  text_free(&contents);
  arena_free(&arena);
}
