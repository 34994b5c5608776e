#include "support/binding.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__)

typedef struct {
  const Elf64_Rela *calls;
  size_t call_count;
  const Elf64_Sym *symbols;
  const char *names;
  bool is_bound; // and then its table may be read-only
} CallTable;

static void *at_address(Elf64_Addr address) {
  return (void *)address; // NOLINT(performance-no-int-to-ptr): ELF has addresses as numbers
}

// The loader relocates the dynamic section in place, unless that is read-only.
static void *locate(const struct link_map *library, const Elf64_Dyn *entry) {
  Elf64_Addr address = entry->d_un.d_ptr;
  return at_address(address < library->l_addr ? library->l_addr + address : address);
}

static CallTable find_calls(const struct link_map *library) {
  CallTable table = {0};
  for (const Elf64_Dyn *entry = library->l_ld; entry->d_tag != DT_NULL; entry++) {
    switch (entry->d_tag) {
    case DT_JMPREL: table.calls = locate(library, entry); break;
    case DT_PLTRELSZ: table.call_count = entry->d_un.d_val / sizeof(Elf64_Rela); break;
    case DT_SYMTAB: table.symbols = locate(library, entry); break;
    case DT_STRTAB: table.names = locate(library, entry); break;
    case DT_BIND_NOW: table.is_bound = true; break;
    case DT_FLAGS: table.is_bound |= (entry->d_un.d_val & DF_BIND_NOW) != 0; break;
    case DT_FLAGS_1: table.is_bound |= (entry->d_un.d_val & DF_1_NOW) != 0; break;
    default: break;
    }
  }
  return table;
}

// Other libraries' functions come in several versions, among which dlsym does not choose.
static bool has_one_version(const char *mangled_name) {
  return strstr(mangled_name, "4mlir") || strstr(mangled_name, "4llvm");
}

static void bind_calls(const struct link_map *library) {
  CallTable table = find_calls(library);
  if (table.is_bound || !table.calls || !table.symbols || !table.names)
    return;
  for (const Elf64_Rela *call = table.calls; call < table.calls + table.call_count; call++) {
    const char *name = table.names + table.symbols[ELF64_R_SYM(call->r_info)].st_name;
    if (ELF64_R_TYPE(call->r_info) != R_X86_64_JUMP_SLOT || !has_one_version(name))
      continue;
    void *function = dlsym(RTLD_DEFAULT, name);
    if (function)
      *(void **)at_address(library->l_addr + call->r_offset) = function;
  }
}

void binding_complete(void) {
  for (const struct link_map *library = _r_debug.r_map; library; library = library->l_next)
    if (strstr(library->l_name, "/libMLIR.so"))
      bind_calls(library);
}

#else

void binding_complete(void) {}

#endif
