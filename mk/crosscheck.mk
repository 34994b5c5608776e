# The interpreter against native execution.
CROSSCHECK_PROGRAMS ?= 10000
CROSSCHECK_CSMITH ?= 100
CROSSCHECK_SEED ?= 1

.PHONY: crosscheck crosscheck-generated crosscheck-csmith

crosscheck: crosscheck-generated crosscheck-csmith ## compare the interpreter with native execution

crosscheck-generated: $(BUILD)/crosscheck
	$(Q)$< $(CROSSCHECK_PROGRAMS) $(CROSSCHECK_SEED)

crosscheck-csmith: $(BUILD)/slotsmith
	$(Q)PATH="$(LLVM_BINDIR):$$PATH" tools/evaluate/crosscheck-csmith.sh $< $(CROSSCHECK_CSMITH) $(CROSSCHECK_SEED)
