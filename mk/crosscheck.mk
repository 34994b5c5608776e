# The interpreter against native execution, and the rules against LLVM's optimizer.
CROSSCHECK_PROGRAMS ?= 10000
CROSSCHECK_CSMITH ?= 100
CROSSCHECK_SEED ?= 1
OPINION_PROGRAMS ?= 50000
OPINION_SEED ?= 1

.PHONY: second-opinion crosscheck crosscheck-generated crosscheck-csmith

crosscheck: crosscheck-generated crosscheck-csmith ## compare the interpreter with native execution

crosscheck-generated: $(BUILD)/crosscheck
	$(Q)$< $(CROSSCHECK_PROGRAMS) $(CROSSCHECK_SEED)

crosscheck-csmith: $(BUILD)/slotsmith
	$(Q)PATH="$(LLVM_BINDIR):$$PATH" tools/evaluate/crosscheck-csmith.sh $< $(CROSSCHECK_CSMITH) $(CROSSCHECK_SEED)

second-opinion: $(BUILD)/second-opinion ## judge what LLVM's -O2 makes of generated programs
	$(Q)mkdir -p $(BUILD)/alarms && $< $(OPINION_PROGRAMS) $(OPINION_SEED) $(BUILD)/alarms
