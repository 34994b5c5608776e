#include "harness/server/library.h"

#include "support/text.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>

typedef struct {
  Library *library;
  const char *path;
  MlirDialectRegistry registry;
  size_t name_bytes;
  const char *names; // the library's dynamic strings, among them all that it exports
} Loader;

static void *find_or_die(const Loader *loader, const char *name, const char *cause) {
  void *function = dlsym(loader->library->handle, name);
  if (!function)
    die_bad_input("%s %s %s", loader->path, cause, name);
  return function;
}

static void find_names(Loader *loader) {
  struct link_map *image;
  dlinfo(loader->library->handle, RTLD_DI_LINKMAP, &image);
  for (const ElfW(Dyn) *entry = image->l_ld; entry->d_tag != DT_NULL; entry++) {
    ElfW(Addr) value = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRTAB) // NOLINTNEXTLINE(performance-no-int-to-ptr)
      loader->names = (const char *)(value < image->l_addr ? image->l_addr + value : value);
    if (entry->d_tag == DT_STRSZ)
      loader->name_bytes = value;
  }
}

// One that takes nothing ignores the registry.
static void call(const Loader *loader, void *function) {
  ((void (*)(MlirDialectRegistry))function)(loader->registry);
}

static void insert_dialect(const Loader *loader, void *get_handle) {
  loader->library->DialectHandleInsertDialect(((MlirDialectHandle (*)(void))get_handle)(),
                                              loader->registry);
}

static void use_exports(const Loader *loader, const char *pattern,
                        void (*use)(const Loader *, void *function)) {
  for (const char *name = loader->names; name && name < loader->names + loader->name_bytes;
       name += strlen(name) + 1) {
    void *function =
        *name != '_' && !fnmatch(pattern, name, 0) ? dlsym(loader->library->handle, name) : NULL;
    if (function)
      use(loader, function);
  }
}

static void register_usual(const Loader *loader) {
  use_exports(loader, "*GlobalInitialize", call);
  use_exports(loader, "mlirRegisterAllDialects", call);
  use_exports(loader, "*CompilerRegisterDialects", call);
  use_exports(loader, "mlirGetDialectHandle__*__", insert_dialect);
  use_exports(loader, "*RegisterAllPasses", call);
  // A build with assertions refuses a pipeline that is registered twice.
  if (!dlsym(loader->library->handle, "mlirRegisterAllPasses"))
    use_exports(loader, "mlirRegister*Passes", call);
}

// What the argument names after this flag; else null.
static void *named_function(const Loader *loader, const char *argument, const char *flag) {
  return string_starts_with(argument, flag)
             ? find_or_die(loader, argument + strlen(flag), "does not export")
             : NULL;
}

Library library_load(const char *path, char *const *arguments) {
  Library library = {.handle = dlopen(path, RTLD_LAZY | RTLD_GLOBAL)};
  Loader loader = {.library = &library, .path = path};
  if (!library.handle)
    die_bad_input("cannot load %s", dlerror());
#define FIND(name)                                                                                 \
  (__typeof__(mlir##name) *)find_or_die(&loader, "mlir" #name,                                     \
                                        "is no MLIR, or does not export its C API: it lacks")
#define X(name) library.name = FIND(name);
  LIBRARY_FUNCTIONS(X)
#undef X
#define X(name) library.for_reader.name = FIND(name);
  GENERIC_READER_FUNCTIONS(X)
#undef X
  loader.registry = library.DialectRegistryCreate();
  find_names(&loader);
  register_usual(&loader);
  void *function;
  for (char *const *argument = arguments; *argument; argument++)
    if ((function = named_function(&loader, *argument, "--register=")))
      call(&loader, function);
  library.context = library.ContextCreate();
  library.ContextEnableMultithreading(library.context, false);
  library.ContextAppendDialectRegistry(library.context, loader.registry);
  for (char *const *argument = arguments; *argument; argument++)
    if ((function = named_function(&loader, *argument, "--register-in-context=")))
      ((void (*)(MlirContext))function)(library.context);
  // Each fork would load these again.
  static const char *const dialects[] = {"affine", "arith", "cf", "func",  "llvm",
                                         "memref", "scf",   "ub", "vector"};
  for (size_t i = 0; i < COUNT_OF(dialects); i++)
    library.ContextGetOrLoadDialect(library.context,
                                    (MlirStringRef){dialects[i], strlen(dialects[i])});
  return library;
}
