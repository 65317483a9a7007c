# libFuzzer programs for the parsers in C.

FUZZERS := $(BUILD)/fuzz
LONG_TEST_PRODUCTS += $(addprefix $(FUZZERS)/,curve_file library_records driver_records)

LINK_FUZZER = mkdir -p $(@D) && clang -std=gnu11 -O1 -g -Wall -Wextra -Werror -D_GNU_SOURCE -I$(GEN) \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -no-pie -o $@ $(filter %.c,$^)
LINK_LIBRARY_FUZZER = $(LINK_FUZZER) $(LIBCURVECARD_INCLUDE) -Idriver/lib/src $(LIBCURVECARD_LIBS)

$(FUZZERS)/curve_file: host-tests/fuzz/curve_file.c host-tests/fuzz/input.h $(LIBCURVECARD_SOURCES) \
		$(LIBCURVECARD_HEADERS)
	$(LINK_LIBRARY_FUZZER)

$(FUZZERS)/library_records: host-tests/fuzz/library_records.c host-tests/fuzz/input.h \
		$(filter-out %/link.c,$(LIBCURVECARD_SOURCES)) $(LIBCURVECARD_HEADERS)
	$(LINK_LIBRARY_FUZZER)

# kernel.h stands for all the kernel's own headers, which are empty files here.
FUZZED_MODULE := $(addprefix driver/kernel/,curvecard.h job.c queue.c dispatch.c rings.c)

$(FUZZERS)/driver_records: $(addprefix host-tests/fuzz/,driver_records.c input.h kernel.h) \
		$(FUZZED_MODULE) $(GEN)/curvecard_pcie.h $(GEN)/curvecard_records.h
	@mkdir -p $(@D)/linux
	@cd $(@D) && touch $$(sed -n 's/^#include <\(.*\)>/\1/p' $(abspath $(FUZZED_MODULE)))
	$(LINK_FUZZER) -I$(@D) -include host-tests/fuzz/kernel.h
