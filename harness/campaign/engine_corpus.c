#include "harness/campaign/engine_corpus.h"

#include "support/files.h"
#include "support/folder.h"
#include "support/hash.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_input(const char *folder, const char *input, size_t size) {
  Text path = {0}, error = {0};
  text_printf(&path, "%s/%016" PRIx64, folder, hash_bytes(input, size));
  if (access(text_string(&path), F_OK) != 0 &&
      !file_replace(text_string(&path), input, size, &error))
    die_bad_input("%s", text_string(&error));
  text_free(&path);
}

// Null after the last, when it also closes the listing, which may itself be null.
static const char *next_name(DIR *listing) {
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    if (*entry->d_name != '.')
      return entry->d_name;
  if (listing)
    closedir(listing);
  return NULL;
}

size_t engine_corpus_count(const char *folder) {
  size_t count = 0;
  for (DIR *listing = opendir(folder); next_name(listing);)
    count++;
  return count;
}

void engine_corpus_prepare_or_die(const char *folder) {
  struct stat status;
  if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || stat(folder, &status) != 0 ||
      access(folder, R_OK | W_OK) != 0)
    die_bad_input("cannot use %s as a corpus: %s", folder, strerror(errno));
  if (!S_ISDIR(status.st_mode))
    die_bad_input("cannot use %s as a corpus: it is not a folder", folder);
  if (!engine_corpus_count(folder))
    add_input(folder, "", 1);
}

static void harvest_queue(const char *folder, const char *queue) {
  Text path = {0}, input = {0}, error = {0};
  const char *name;
  for (DIR *listing = opendir(queue); (name = next_name(listing));) {
    text_clear(&path);
    text_clear(&input);
    text_printf(&path, "%s/%s", queue, name);
    if (!strstr(name, ",orig:") && file_read(text_string(&path), &input, &error) && input.length)
      add_input(folder, input.data, input.length);
  }
  text_free(&path);
  text_free(&input);
  text_free(&error);
}

void engine_corpus_harvest(const char *folder, const char *output) {
  Text queue = {0};
  const char *instance;
  for (DIR *listing = opendir(output); (instance = next_name(listing));) {
    text_clear(&queue);
    text_printf(&queue, "%s/%s/queue", output, instance);
    harvest_queue(folder, text_string(&queue));
  }
  text_free(&queue);
  folder_remove(output);
}
