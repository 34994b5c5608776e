// This very program is the linked file that is read.
#include "harness/coverage/basic_blocks.h"
#include "harness/coverage/loaded_code.h"
#include "support/files.h"
#include "tests/unit/unit.h"

#include <llvm-c/Disassembler.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if !defined(__x86_64__) || !defined(__linux__)
#define REQUIRE_X86() skip()
#else
#define REQUIRE_X86()
#endif

static volatile int sink;

__attribute__((noinline, used)) static void callee(void) {
  sink = getppid();
}

__attribute__((noinline, used)) static void specimen(int choice) {
  switch (choice) {
  case 0: callee(); break;
  case 1: sink = getpid(); break;
  case 2: sink = (int)getuid(); break;
  case 3: sink = (int)getgid(); break;
  case 4: sink = (int)geteuid(); break;
  case 5: sink = (int)getegid(); break;
  default: break;
  }
  sink++;
}

TEST(a_source_file_has_its_calls_and_jump_tables) {
  REQUIRE_X86();
  ElfSymbols elf;
  Text error = {0};
  Arena arena = {0};
  assert_true(elf_symbols_open_unstripped(&elf, "/proc/self/exe", &error));
  LLVMDisasmContextRef disassembler = basic_blocks_disassembler();
  ObjectFile file = loaded_code_read(&elf, "test_elf_symbols.c", disassembler, &arena);
  size_t found = 0;
  while (found < file.count && !string_equal(file.functions[found].symbol, "specimen"))
    found++;
  assert_true(found < file.count);
  const ObjectFunction *function = &file.functions[found];
  assert_memory_equal(function->bytes, (const void *)specimen, function->size);
  assert_string_equal(elf_symbols_function_at(&elf, function->address + 1)->symbol, "specimen");
  assert_int_equal(function->switch_target_count, 6);
  bool calls_own = false, calls_import = false;
  for (size_t i = 0; i < function->reference_count; i++) {
    const Reference *reference = &function->references[i];
    calls_own |= reference->function && string_equal(reference->function->symbol, "callee");
    calls_import |= string_equal(reference->symbol, "getegid");
  }
  assert_true(calls_own && calls_import);
  assert_int_equal(loaded_code_read(&elf, "absent.cpp", disassembler, &arena).count, 0);
  LLVMDisasmDispose(disassembler);
  arena_free(&arena);
  elf_symbols_close(&elf);
}

TEST(a_file_that_is_cut_off_has_no_functions) {
  REQUIRE_X86();
  Text whole = {0}, error = {0}, path = {0};
  assert_true(file_read("/proc/self/exe", &whole, &error));
  int file = memfd_create("cut", 0);
  text_printf(&path, "/proc/self/fd/%d", file);
  static const size_t sizes[] = {0, 10, 64, 5000};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    ElfSymbols elf;
    assert_int_equal(pwrite(file, whole.data, sizes[i], 0), sizes[i]);
    assert_int_equal(elf_symbols_open_around(&elf, path.data, &(uint64_t){1}, 1), sizes[i] >= 64);
    assert_int_equal(elf.functions.count, 0);
    elf_symbols_close(&elf);
  }
  close(file);
  text_free(&whole);
  text_free(&error);
  text_free(&path);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_source_file_has_its_calls_and_jump_tables),
                                     cmocka_unit_test(a_file_that_is_cut_off_has_no_functions)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
