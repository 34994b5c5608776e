# The targets of libFuzzer and AFL++. Each is built when its engine is installed.
ENTRY := $(BUILD)/harness/fuzz_targets
LIBFUZZER_RUNTIME := $(wildcard $(shell $(CC) -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer*.a)
AFL_PATH ?= $(patsubst %/,%,$(dir $(firstword $(wildcard /usr/local/lib/afl/libAFLDriver.a /usr/lib/afl/libAFLDriver.a))))

ENGINE_FILES := $(if $(LIBFUZZER_RUNTIME),slotsmith-libfuzzer) \
  $(if $(AFL_PATH),slotsmith-afl slotsmith-afl-mutator.so)

.PHONY: engines
engines: $(ENGINE_FILES:%=$(BUILD)/%)

$(BUILD)/slotsmith-libfuzzer: $(ENTRY)/libfuzzer.o $(BUILD)/libslotsmith.a
	$(call say,LINK,$@)
	$(Q)$(CC) $(OPTIMIZE) -fsanitize=fuzzer $^ $(LIBRARIES) -o $@

$(BUILD)/slotsmith-afl: $(ENTRY)/afl.o $(BUILD)/libslotsmith.a
	$(call say,LINK,$@)
	$(Q)$(CC) $(OPTIMIZE) $< $(AFL_PATH)/libAFLDriver.a $(AFL_PATH)/afl-compiler-rt.o $(word 2,$^) $(LIBRARIES) -o $@

$(BUILD)/slotsmith-afl-mutator.so: $(ENTRY)/afl_mutator.o $(BUILD)/libslotsmith.a
	$(call say,LINK,$@)
	$(Q)$(CC) $(OPTIMIZE) -shared -Wl,-Bsymbolic-functions $^ $(LIBRARIES) -o $@

# The sanitized slotsmith runs the cases itself, so it drives the same targets.
$(ENGINE_FILES:%=$(BUILD)/asan/%): $(BUILD)/asan/%: $(BUILD)/%
	$(Q)mkdir -p $(@D) && ln -sf ../$* $@

$(BUILD)/lit.run: engines
$(BUILD)/asan/lit.run: $(ENGINE_FILES:%=$(BUILD)/asan/%)

COMPARE_SECONDS ?= 60
COMPARE_FAULTS ?= rare-stored-address rare-volatile-store rare-past-call rare-vector-extent

.PHONY: compare-engines
compare-engines: all $(BUILD)/slotsmith-mutants $(BUILD)/list-faults ## compare blind and guided fuzzing
	$(Q)tools/evaluate/compare_engines.sh $(BUILD) $(COMPARE_SECONDS) $(COMPARE_FAULTS)
