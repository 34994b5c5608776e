# Formatters and linters. clang-tidy is slow, so each file that passes leaves a stamp.
CODE_FOLDERS := $(LAYERS) tests tools
C_FILES := $(call files_in,$(CODE_FOLDERS),*.c)
FORMATTED := $(C_FILES) $(call files_in,$(CODE_FOLDERS),*.h) $(SHIM_SOURCES)
SHELL_SCRIPTS := .ci/run $(call files_in,scripts ci tests tools,*.sh)
PYTHON_FILES := $(call files_in,scripts ci tests tools,*.py)
JS_FILES := $(call files_in,$(CODE_FOLDERS),*.js)

.PHONY: lint lint-workflows lint-js lint-format lint-tidy lint-shell lint-python lint-layers format

lint: lint-format lint-layers lint-shell lint-workflows lint-python lint-js lint-tidy ## run every linter

format: ## reformat the C and C++ code
	$(Q)$(CLANG_FORMAT) -i $(FORMATTED)

lint-format:
	$(call say,LINT,formatting)
	$(Q)$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)

lint-layers:
	$(call say,LINT,includes)
	$(Q)scripts/check-layers.sh $(LAYERS)

lint-shell:
	$(call say,LINT,shell)
	$(Q)shellcheck --external-sources $(SHELL_SCRIPTS)

lint-workflows:
	$(call say,LINT,workflows)
	$(Q)scripts/actionlint.sh '$(abspath $(BUILD))/actionlint' $(wildcard ci/github/*.yml)

# lit hands its config file the names `config` and `lit_config`.
lint-python:
	$(call say,LINT,python)
	$(Q)PYFLAKES_BUILTINS=config,lit_config pyflakes3 $(PYTHON_FILES)
	$(Q)scripts/check-annotations.py $(PYTHON_FILES)

# A Node.js that is not Debian's does not look where Debian's eslint keeps its modules.
lint-js:
	$(call say,LINT,javascript)
	$(Q)NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix $(JS_FILES)

lint-tidy: $(patsubst %,$(BUILD)/lint/%.ok,$(SHIM_SOURCES) $(C_FILES))

$(BUILD)/lint/%.ok: DIALECT = $(if $(filter %.c,$<),$(C_DIALECT),$(CXX_DIALECT))
$(BUILD)/lint/%.ok: % .clang-tidy $(TOOLCHAIN)
	$(call say,TIDY,$<)
	@mkdir -p $(@D)
	$(Q)$(CC) $(PREPROCESS) $(DIALECT) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	$(Q)$(CLANG_TIDY) --quiet $< -- $(PREPROCESS) $(DIALECT) > $@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@
