# The library, the program, the benchmark and the unit tests, plain and under the sanitizers.
OPTIMIZE ?= -O2 -g
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

# Another compiler or another MLIR may warn of anything, which must not stop a user's build.
CXX_WARNINGS := -Wall -Wextra$(if $(OWN_TOOLCHAIN),, -Werror)
WARNINGS := $(CXX_WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wshadow
# A user's own LLVM is edited, so then its headers are prerequisites too.
DEPEND := $(if $(OWN_TOOLCHAIN),-MD,-MMD) -MP
# Where `confirm` looks for the stock tools and their libraries.
STOCK_PATHS := -DLLVM_BINDIR=\"$(LLVM_BINDIR)\" -DLLVM_LIBDIR=\"$(MLIR_LIBDIR)\" \
  -DFORTRAN_RUNTIME=\"$(FORTRAN_RUNTIME)\" \
  $(patsubst %,-DRUNNER_LIBRARY=\"%\",$(filter-out %.so,$(RUNNER_LIBRARY)))
PREPROCESS := -I. $(LLVM_INCLUDEDIRS:%=-isystem %) -D_GNU_SOURCE $(CPPFLAGS) $(STOCK_PATHS) \
  -DFEATURE_WORDS=$(FEATURE_WORDS)
# Contraction would fuse a multiply and an add that the interpreted program rounds separately.
C_DIALECT := -std=c17 -ffp-contract=off
CXX_DIALECT := -std=c++17 $(LLVM_ABI_FLAGS)
# AFL++ loads the generators as a shared library.
PIC := -fPIC -fno-semantic-interposition

# Lowest first: a folder includes only itself and those before it.
LAYERS := support oracle passes generators triage harness
files_in = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -name '$2')))

ENGINE_ENTRIES := $(patsubst %,harness/fuzz_targets/%.c,afl afl_mutator libfuzzer)
LIBRARY_SOURCES := $(filter-out harness/main.c harness/server/% $(ENGINE_ENTRIES),$(call files_in,$(LAYERS),*.c))
BENCH_SOURCES := $(wildcard tools/bench/*.c)
OPINION_SOURCES := $(wildcard tools/evaluate/opinion/*.c)
UNIT_SOURCES := $(wildcard tests/unit/*/test_*.c)
UNIT_HELPERS := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*/*.c))
UNUSED_SHIM := support/shim_fir$(if $(filter yes,$(FLANG)),_absent).cpp
SHIM_SOURCES := $(filter-out $(UNUSED_SHIM),$(wildcard support/*.cpp))
SHIMS := $(SHIM_SOURCES:support/%.cpp=$(BUILD)/shim/%.o)

# MLIR's C++ headers are slow to compile, so both variants share these objects.
$(BUILD)/shim/%.o: support/%.cpp $(TOOLCHAIN)
	$(call say,CXX,$<)
	@mkdir -p $(@D)
	$(Q)$(CCACHE) $(CXX) $(PREPROCESS) $(CXX_DIALECT) $(PIC) -O2 $(CXX_WARNINGS) $(DEPEND) -c $< -o $@

# Our own pass is built as a user would build theirs for feedback. The hooks are named on the link
# line, since a sanitizer's runtime has empty ones.
SANITIZER_COVERAGE ?= -fsanitize-coverage=inline-8bit-counters,pc-table
COVERAGE_HOOKS := harness/coverage/hook_counters.o harness/coverage/hook_guards.o

# The rules of one variant: $1 is its folder, $2 its flags.
define variant
$1/%.o: %.c $(TOOLCHAIN)
	$$(call say,CC,$$@)
	@mkdir -p $$(@D)
	$(Q)$(CCACHE) $(CC) $(PREPROCESS) $(C_DIALECT) $(WARNINGS) $(PIC) $2 $$(INSTRUMENT) $(CFLAGS) $(DEPEND) -c $$< -o $$@

# It stands for LLVM's libraries too, so that a rebuilt MLIR is linked in again.
$1/libslotsmith.a: $(CHOICE_STAMPS) $(SHIMS) $(LIBRARY_SOURCES:%.c=$1/%.o) $(LLVM_FILES)
	@rm -f $$@
	$(Q)$(AR) rcs $$@ $$(filter %.o,$$^)

# The assembler reads these, so neither the compiler's list of prerequisites nor ccache knows them.
$1/triage/report/report.o: $(wildcard $(addprefix triage/report/*.,html css js))
$1/triage/report/report.o: export CCACHE_DISABLE := 1

$1/passes/%.o: INSTRUMENT := $(SANITIZER_COVERAGE)
$1/slotsmith: $1/harness/main.o $(COVERAGE_HOOKS:%=$1/%) $1/libslotsmith.a
$1/bench: $(BENCH_SOURCES:%.c=$1/%.o) $1/libslotsmith.a
$1/crosscheck: $1/tools/evaluate/crosscheck.o $1/libslotsmith.a
$1/second-opinion: $(OPINION_SOURCES:%.c=$1/%.o) $1/libslotsmith.a
$1/slotsmith $1/bench $1/crosscheck $1/second-opinion:
	$$(call say,LINK,$$@)
	$(Q)$(CC) $2 $$^ $(LIBRARIES) -o $$@

$(UNIT_SOURCES:%.c=$1/%): %: %.o $(UNIT_HELPERS:%.c=$1/%.o) $(COVERAGE_HOOKS:%=$1/%) $1/libslotsmith.a
	$$(call say,LINK,$$@)
	$(Q)$(CC) $2 $$^ $(LIBRARIES) -lcmocka -o $$@
	@ln -sfT '$(CURDIR)' $$(@D)/source 2> /dev/null || test -L $$(@D)/source # leads it to the corpus
endef

# Leads the program to the corpus from a build folder that is elsewhere.
ifneq ($(dir $(abspath $(BUILD))),$(CURDIR)/)
$(BUILD)/slotsmith: | $(BUILD)/source
$(BUILD)/asan/slotsmith: | $(BUILD)/asan/source
$(BUILD)/source $(BUILD)/asan/source:
	@mkdir -p $(@D) && ln -sfn '$(CURDIR)' $@
endif

# These run inside the user's compiler, so they have neither our MLIR nor a sanitizer.
SERVER_FILES := slotsmith-opt slotsmith-preload.so
SERVER_OBJECTS := $(patsubst %,$(BUILD)/%.o,harness/server/fork_server harness/coverage/traps \
  harness/process/heap_shuffle $(addprefix support/,message text fatal generic_reader arena map))
$(BUILD)/slotsmith-opt: $(BUILD)/harness/server/library_opt.o $(BUILD)/harness/server/library.o $(SERVER_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(CC) $(LDFLAGS) $^ -o $@
$(BUILD)/slotsmith-preload.so: harness/server/preload.map $(BUILD)/harness/server/preload.o $(SERVER_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(CC) $(LDFLAGS) -shared -Wl,--version-script=$^ -o $@
$(SERVER_FILES:%=$(BUILD)/asan/%): $(BUILD)/asan/%: $(BUILD)/%
	$(Q)mkdir -p $(@D) && ln -sf ../$* $@
$(BUILD)/slotsmith: | $(SERVER_FILES:%=$(BUILD)/%)
$(BUILD)/asan/slotsmith: | $(SERVER_FILES:%=$(BUILD)/asan/%)

$(eval $(call variant,$(BUILD),$(OPTIMIZE)))
$(eval $(call variant,$(BUILD)/asan,$(SANITIZE)))

-include $(call files_in,$(BUILD),*.d)
