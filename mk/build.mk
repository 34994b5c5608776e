# The library, the program, the benchmark and the unit tests, plain and under the sanitizers.
OPTIMIZE ?= -O2 -g
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

WARNINGS := -Wall -Wextra -Werror -Wstrict-prototypes -Wmissing-prototypes -Wshadow
# Where `confirm` looks for the stock tools and their libraries.
FORTRAN_RUNTIME := $(firstword $(wildcard $(LLVM_LIBDIR)/clang/*/lib/*/libflang_rt.runtime.a))
STOCK_PATHS := -DLLVM_BINDIR=\"$(LLVM_BINDIR)\" -DLLVM_LIBDIR=\"$(LLVM_LIBDIR)\" \
  -DFORTRAN_RUNTIME=\"$(FORTRAN_RUNTIME)\"
PREPROCESS := -I. -isystem $(LLVM_INCLUDEDIR) -D_GNU_SOURCE $(CPPFLAGS) $(STOCK_PATHS)
# Contraction would fuse a multiply and an add that the interpreted program rounds separately.
C_DIALECT := -std=c17 -ffp-contract=off
CXX_DIALECT := -std=c++17
# AFL++ loads the generators as a shared library.
PIC := -fPIC -fno-semantic-interposition

# FIR needs flang's headers and libraries; `make FLANG=no` leaves it out even when they are there.
FLANG ?= $(if $(and $(wildcard $(LLVM_INCLUDEDIR)/flang/Optimizer/Dialect/FIRDialect.h), \
  $(wildcard $(LLVM_LIBDIR)/libFIRDialect.a)),yes,no)
ifeq ($(FLANG),yes)
UNUSED_SHIM := support/shim_fir_absent.cpp
FLANG_LIBRARIES := -Wl,--start-group -lFIRTransforms -lFIRAnalysis -lFIRBuilder -lHLFIRDialect \
  -lFIRCodeGenDialect -lFIRDialect -lFIRDialectSupport -lFIRSupport -lCUFDialect -lCUFAttrs \
  -lFortranSupport -Wl,--end-group
else ifeq ($(FLANG),no)
UNUSED_SHIM := support/shim_fir.cpp
else
$(error FLANG must be yes or no)
endif

LIBRARIES := $(LINKER_FLAG) $(LDFLAGS) -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) \
  -Wl,--gc-sections,-z,now $(FLANG_LIBRARIES) -lMLIRCAPIIR \
  -lMLIRCAPIRegisterEverything -lMLIRCAPILLVM -lMLIRCAPILinalg -lMLIR -lLLVM -lstdc++ -lsqlite3 -lm
RUNNER_LIBRARY := $(LLVM_LIBDIR)/libmlir_c_runner_utils.so

# Lowest first: a folder includes only itself and those before it.
LAYERS := support oracle passes generators triage harness
files_in = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -name '$2')))

LIBRARY_SOURCES := $(filter-out harness/main.c harness/engines/entry/%,$(call files_in,$(LAYERS),*.c))
BENCH_SOURCES := $(wildcard tools/bench*.c)
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_HELPERS := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))
SHIM_SOURCES := $(filter-out $(UNUSED_SHIM),$(wildcard support/*.cpp))
SHIMS := $(SHIM_SOURCES:support/%.cpp=build/shim/%.o)

# MLIR's C++ headers are slow to compile, so all variants share these objects.
build/shim/%.o: support/%.cpp $(TOOLCHAIN)
	$(call say,CXX,$<)
	@mkdir -p $(@D)
	$(Q)$(CCACHE) $(CXX) $(PREPROCESS) $(CXX_DIALECT) $(PIC) -O2 -Wall -Wextra -Werror -MMD -MP -c $< -o $@

# Changes when FLANG does, so that the library is put together again.
FLANG_STAMP := $(BUILD)/flang-$(FLANG).stamp
$(FLANG_STAMP):
	@mkdir -p $(@D) && rm -f $(BUILD)/flang-*.stamp && touch $@

# Our own pass is built as a user would build theirs for feedback. The hooks are named on the link
# line, since a sanitizer's runtime has empty ones.
SANITIZER_COVERAGE ?= -fsanitize-coverage=inline-8bit-counters,pc-table
COVERAGE_HOOKS := harness/feedback/hook_counters.o harness/feedback/hook_guards.o

# The rules of one variant: $1 is its folder, $2 its flags.
define variant
$1/%.o: %.c $(TOOLCHAIN)
	$$(call say,CC,$$@)
	@mkdir -p $$(@D)
	$(Q)$(CCACHE) $(CC) $(PREPROCESS) $(C_DIALECT) $(WARNINGS) $(PIC) $2 $$(INSTRUMENT) $(CFLAGS) -MMD -MP -c $$< -o $$@

$1/libslotsmith.a: $(SHIMS) $(LIBRARY_SOURCES:%.c=$1/%.o) $(FLANG_STAMP)
	@rm -f $$@
	$(Q)$(AR) rcs $$@ $$(filter %.o,$$^)

$1/passes/%.o: INSTRUMENT := $(SANITIZER_COVERAGE)
$1/slotsmith: $1/harness/main.o $(COVERAGE_HOOKS:%=$1/%) $1/libslotsmith.a
$1/bench: $(BENCH_SOURCES:%.c=$1/%.o) $1/libslotsmith.a
$1/crosscheck: $1/tools/crosscheck.o $1/libslotsmith.a
$1/slotsmith $1/bench $1/crosscheck:
	$$(call say,LINK,$$@)
	$(Q)$(CC) $2 $$^ $(LIBRARIES) -o $$@

$(UNIT_SOURCES:%.c=$1/%): %: %.o $(UNIT_HELPERS:%.c=$1/%.o) $(COVERAGE_HOOKS:%=$1/%) $1/libslotsmith.a
	$$(call say,LINK,$$@)
	$(Q)$(CC) $2 $$^ $(LIBRARIES) -lcmocka -o $$@
endef

$(eval $(call variant,$(BUILD),$(OPTIMIZE)))
$(eval $(call variant,$(BUILD)/asan,$(SANITIZE)))

-include $(call files_in,$(sort $(BUILD) $(wildcard build/shim)),*.d)
