# Unit tests and lit tests. Each unit test is a target of its own, so they run in parallel.
LIT_FLAGS ?= --succinct --verbose --no-progress-bar

# A sanitizer's report must not look like a finding (1) or any other status of slotsmith's.
# LeakSanitizer would start a symbolizer at every exit, only to match suppressions that go by library.
SYMBOLIZE ?= 0
export ASAN_OPTIONS ?= exitcode=86:detect_leaks=1:allocator_may_return_null=1:symbolize=$(SYMBOLIZE)
export UBSAN_OPTIONS ?= exitcode=86:print_stacktrace=1
export LSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0

ifeq ($(LLVM_ASSERTIONS),ON)
export WITH_ASSERTIONS := 1
endif

# An installed LLVM may lack FileCheck, `not` and `count`; those of another will do.
TEST_TOOLS_DIR = $(dir $(realpath $(firstword $(wildcard $(addsuffix /FileCheck,$(subst :, ,$(LLVM_BINDIR)))) \
  $(shell command -v FileCheck-22 || command -v FileCheck))))

# Runs lit on the programs in the folder $1.
lit = PATH="$$PATH:$(TEST_TOOLS_DIR):$(dir $(realpath $(LIT)))" $(LIT) $(LIT_FLAGS) --param build='$(abspath $1)' \
  --param llvm_bindir='$(LLVM_BINDIR)'

PLAIN_RUNS := $(UNIT_SOURCES:%.c=$(BUILD)/%.run) $(BUILD)/lit.run
ASAN_RUNS := $(PLAIN_RUNS:$(BUILD)/%=$(BUILD)/asan/%)

.PHONY: test test-quick test-asan $(PLAIN_RUNS) $(ASAN_RUNS)

test: test-quick test-asan ## run all tests, plain and under ASan and UBSan
test-quick: $(PLAIN_RUNS) ## run all tests without the sanitizers
test-asan: $(ASAN_RUNS) ## run all tests under the sanitizers only

KILLS ?= 200
.PHONY: test-kills test-merge-growth test-check-growth
test-merge-growth: $(BUILD)/slotsmith ## count the instructions of merging 30 and 300 bugs
	objcopy --strip-debug $< $(BUILD)/stripped
	python3 tools/evaluate/merge_growth.py $(BUILD)/stripped tests/lit/nightly/Inputs/version-2.sql 30
test-check-growth: $(BUILD)/slotsmith ## count the instructions of checking 100 and 1,000 functions and globals
	objcopy --strip-debug $< $(BUILD)/stripped
	python3 tools/evaluate/check_growth.py $(BUILD)/stripped 100
test-kills: $(BUILD)/slotsmith ## kill campaigns, merges and retests, and look for lost bugs
	python3 tools/evaluate/kills.py $< $(KILLS)

$(ASAN_RUNS): export UNDER_ASAN := 1

$(filter-out %/lit.run,$(PLAIN_RUNS) $(ASAN_RUNS)): %.run: %
	$(call say,TEST,$<)
	$(Q)PATH="$(LLVM_BINDIR):$$PATH" $< > $<.log 2>&1 || { cat $<.log; exit 1; }

# A slotsmith with one more generator feature.
$(BUILD)/slotsmith-grown $(BUILD)/asan/slotsmith-grown: %/slotsmith-grown: %/harness/main.o \
  %/tests/grown/profile.o %/libslotsmith.a
	$(call say,LINK,$@)
	$(Q)$(CC) $(if $(filter $(BUILD),$*),$(OPTIMIZE),$(SANITIZE)) $^ $(LIBRARIES) -o $@

$(BUILD)/lit.run $(BUILD)/asan/lit.run: %/lit.run: %/slotsmith %/bench %/crosscheck %/second-opinion %/slotsmith-grown
	$(call say,LIT,$<)
	$(Q)$(call lit,$*) tests/lit
