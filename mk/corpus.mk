# What is made from the corpus, or checked on all of it.
.PHONY: known-bugs check-exports

known-bugs: ## rewrite docs/known-bugs.md from the corpus
	$(Q)page=$$(scripts/known_bugs.sh) && printf '%s\n' "$$page" > docs/known-bugs.md

check-exports: $(BUILD)/slotsmith ## export every known bug, and check it with the stock tools
	$(Q)rm -rf '$(BUILD)/exports'
	$(Q)PATH="$(LLVM_BINDIR):$$PATH" tests/lit/export/Inputs/check-corpus.sh $< '$(BUILD)/exports' corpus/failing/*.mlir
