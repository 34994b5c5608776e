# Which of LLVM's libraries are linked, and how. docs/install.md explains the choices.

LIBDIRS := $(MLIR_LIBDIR) $(filter-out $(MLIR_LIBDIR),$(LLVM_LIBDIR))
# The file of each library named in $1 with the suffix $2. conda-forge has only versioned names.
library_files = $(foreach name,$1,$(firstword $(wildcard $(LIBDIRS:%=%/lib$(name).$2)) \
  $(wildcard $(LIBDIRS:%=%/lib$(name).$2.*))))
# `make install` keeps the choice that the stamp $1 records.
kept = $(if $(KEEP_CHOICES),$(patsubst $(BUILD)/$1-%.stamp,%,$(wildcard $(BUILD)/$1-*.stamp)))

# A libMLIR.so beside a static LLVM has its own copy of LLVM, which would clash with ours.
MLIR_LINK ?= $(or $(call kept,link),$(strip $(if $(call library_files,MLIRIR,so),components, \
  $(if $(and $(filter shared,$(LLVM_SHARED_MODE)),$(call library_files,MLIR,so)),shared,static))))
ifneq ($(words $(MLIR_LINK) $(filter shared static components,$(MLIR_LINK))),2)
$(error MLIR_LINK must be shared, static or components)
endif
PART_SUFFIX := $(if $(filter components,$(MLIR_LINK)),so,a)
missing_parts = $(strip $(foreach part,$1,$(if $(call library_files,$(part),$(PART_SUFFIX)),,$(part))))

C_API_PARTS := MLIRCAPIIR MLIRCAPIRegisterEverything MLIRCAPILLVM MLIRCAPILinalg
FLANG_PARTS := FIRTransforms FIRAnalysis FIRBuilder HLFIRDialect FIRCodeGenDialect FIRDialect \
  FIRDialectSupport FIRSupport CUFDialect CUFAttrs FortranSupport

# FIR needs the headers and libraries of flang 22; `make FLANG=no` leaves it out even when they are there.
FLANG_FOUND := $(and $(filter-out 21.%,$(LLVM_VERSION)),$(if $(call missing_parts,$(FLANG_PARTS)),,yes), \
  $(wildcard $(LLVM_INCLUDEDIRS:%=%/flang/Optimizer/Dialect/FIRDialect.h)))
FLANG ?= $(or $(call kept,flang),$(if $(FLANG_FOUND),yes,no))
ifneq ($(words $(FLANG) $(filter yes no,$(FLANG))),2)
$(error FLANG must be yes or no)
endif

PARTS := $(if $(filter yes,$(FLANG)),$(FLANG_PARTS)) $(C_API_PARTS)
LLVM_FILES := $(call library_files,$(PARTS),$(PART_SUFFIX))

# Upstream's test passes, where the build has them. The shim's references are weak, so that one that
# is missing is no error, and a weak reference alone takes nothing from an archive.
TEST_PASS_FILES := $(call library_files,$(patsubst %,MLIR%TestPasses,SCF AffineTransforms MemRef Vector),a)
TEST_PASS_FLAGS := $(if $(TEST_PASS_FILES),$(patsubst %,-u %,$(shell \
  grep -oE '_ZN4mlir\w+' support/test_passes.c | grep -ahowFf - $(TEST_PASS_FILES) | sort -u)))
ifeq ($(MLIR_LINK),shared)
LLVM_FILES += $(call library_files,MLIR LLVM,so)
ABSENT := $(if $(call library_files,MLIR,so),,MLIR) $(call missing_parts,$(PARTS))
else
# All that there are, since llvm-config knows nothing of MLIR's, and refuses a partly built tree.
EVERY_PART := $(sort $(wildcard $(addsuffix ?*.$(PART_SUFFIX),$(MLIR_LIBDIR)/libMLIR $(LLVM_LIBDIR)/libLLVM)))
LLVM_FILES += $(filter-out $(LLVM_FILES) $(LLVM_LIBDIR)/libLLVM-% $(MLIR_LIBDIR)/libMLIR-%,$(foreach file,$(EVERY_PART), \
  $(if $(findstring Test,$(notdir $(file))),,$(file))))
LLVM_FILES += $(if $(call missing_parts,LLVMSupport),$(call library_files,LLVM,so))
ABSENT := $(call missing_parts,MLIRIR $(PARTS))
endif

# A crash's signature is made of the frames' names, which only exported functions have.
comma := ,
STATIC_FLAGS := $(if $(filter static,$(MLIR_LINK)),$(LLVM_SYSTEM_LIBRARIES) -pthread \
  '-Wl$(comma)--export-dynamic-symbol=_Z*')
CXX_LIBRARY := $(if $(filter -stdlib=libc++,$(LLVM_ABI_FLAGS)),-lc++,-lstdc++)
# A prefix shared with other packages may have its own iconv.h, which hides the C library's.
ICONV := $(if $(wildcard $(LLVM_INCLUDEDIRS:%=%/iconv.h)),$(call library_files,iconv,so))
RPATHS := $(LIBDIRS:%=-Wl$(comma)-rpath$(comma)%)
LIBRARIES := $(LINKER_FLAG) $(LDFLAGS) $(LIBDIRS:%=-L%) $(RPATHS) \
  $(TEST_PASS_FLAGS) -Wl,--gc-sections,-z,now,--push-state,--as-needed,--start-group \
  $(TEST_PASS_FILES) $(LLVM_FILES) -Wl,--end-group \
  $(STATIC_FLAGS) -Wl,--pop-state $(CXX_LIBRARY) $(ICONV) -lsqlite3 -lz3 -lm

RUNNER_LIBRARY := $(or $(call library_files,mlir_c_runner_utils,so),$(MLIR_LIBDIR)/libmlir_c_runner_utils.so)
FORTRAN_RUNTIME := $(firstword $(wildcard $(LLVM_LIBDIR)/clang/*/lib/*/libflang_rt.runtime.a))

# Each changes with its choice, so that the programs are linked again.
CHOICE_STAMPS := $(BUILD)/flang-$(FLANG).stamp $(BUILD)/link-$(MLIR_LINK).stamp
$(CHOICE_STAMPS): | libraries-present
	@mkdir -p $(@D) && rm -f $(@D)/$(firstword $(subst -, ,$(@F)))-*.stamp && touch $@

.PHONY: libraries-present
libraries-present:
	$(if $(strip $(ABSENT)),$(error $(MLIR_LIBDIR) lacks libraries that MLIR_LINK=$(MLIR_LINK) \
	  FLANG=$(FLANG) needs. In a build tree, run: ninja $(strip $(ABSENT))))
