# The Linux module. Kbuild writes beside the sources, so each kernel gets a folder of links to them.

MODULE_CODE := $(wildcard driver/kernel/*.[ch] driver/kernel/uapi/*.h)
MODULE_SOURCES := $(MODULE_CODE) driver/kernel/Kbuild $(GEN)/curvecard_pcie.h $(GEN)/curvecard_records.h
KDIR ?= /lib/modules/$(shell uname -r)/build

module_for = $(BUILD)/kernel/$(1)/curvecard.ko
link_module_sources = mkdir -p $(1) && ln -sfr $(MODULE_SOURCES) $(1)

TEST_PRODUCTS += $(call module_for,$(firstword $(LINUX_SERIES)))
LONG_TEST_PRODUCTS += $(foreach series,$(LINUX_SERIES),$(call module_for,$(series)))
SPARSE_LINTS := $(LINUX_SERIES:%=lint-kernel-%)
LINTS += lint-kernel

.PHONY: module lint-kernel lint-kernel-style $(SPARSE_LINTS)

module: $(MODULE_SOURCES) ## Build the Linux module for the running kernel, or for KDIR
	@$(call link_module_sources,$(BUILD)/module)
	$(MAKE) -C $(KDIR) M=$(abspath $(BUILD)/module) modules

$(call module_for,%): $(MODULE_SOURCES) $(call linux_image,%)
	@$(call link_module_sources,$(@D))
	$(MAKE) --silent $(call linux_kbuild,$*) M=$(abspath $(@D)) W=1 KCFLAGS=-Werror modules
	@touch $@

lint-kernel: lint-kernel-style $(SPARSE_LINTS) ## Check the module with W=1, sparse and checkpatch

# The sysfs macros reuse an argument that is a name, which has no side effects.
lint-kernel-style: $(CHECKPATCH)
	$(CHECKPATCH) --no-tree --strict --quiet --ignore MACRO_ARG_REUSE --file $(MODULE_CODE)

# The module's own build is the check with W=1.
$(SPARSE_LINTS): lint-kernel-%: $(call module_for,%)
	$(MAKE) --silent $(call linux_kbuild,$*) M=$(abspath $(<D)) W=1 KCFLAGS=-Werror \
		C=2 CF=-Wsparse-error modules

# The tests' users of the node, which run in the guest.

TEST_PRODUCTS += $(BUILD)/kernel/cases

$(BUILD)/kernel/cases: $(wildcard host-tests/kernel/c/*.[ch]) $(LIBCURVECARD_A)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(LIBCURVECARD_INCLUDE) -D_GNU_SOURCE $(filter %.c %.a,$^) \
		$(LIBCURVECARD_LIBS) -o $@
