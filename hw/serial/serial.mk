# The card on a serial line: its simulation, and its images for the ECPIX-5.

SERIAL_PACKAGES := $(GEN)/cc_link_pkg.sv hw/serial/cc_frame_pkg.sv
SERIAL_RTL := $(SERIAL_PACKAGES) $(filter-out $(SERIAL_PACKAGES),$(sort $(wildcard hw/serial/*.sv)))

# A manifest's digests are compared with this too.
PRODUCTS += $(GEN)/cc_link_pkg.sv
figures: $(GEN)/cc_link_pkg.sv

$(call staged,$(GEN)/cc_link_pkg.sv): driver/abi/curvecard_abi/link.toml $(GENERATOR) | $(PYTHON_TOOLS)
	@mkdir -p $(@D)
	$(PYTHON) -m hw.serial.link_package > $@

LINTS += lint-serial
.PHONY: lint-serial
lint-serial: $(call rtl_files,binary) $(SERIAL_RTL) $(SERIAL_CHECKS)
	@$(VERILATOR_LINT) --assert --top-module cc_serial_card $^

# Simulation

SERIAL := $(BUILD)/serial
TEST_PRODUCTS += $(SERIAL)/binary/curvecard-board $(SERIAL)/stand-in/curvecard-board
LONG_TEST_PRODUCTS += $(SERIAL)/dual/curvecard-board

BOARD_MODEL := model/Vcc_serial_card.h

define board_model_rules
$(1)/$(BOARD_MODEL): hw/serial/sim/board.vlt $(2) $(SERIAL_RTL) $(SERIAL_CHECKS)
	@rm -rf $$(@D) && mkdir -p $$(@D)
	$(VERILATOR) $(VERILATOR_FLAGS) --top-module cc_serial_card --Mdir $$(@D) $$^

$(1)/model.o: $(1)/$(BOARD_MODEL)
	$$(call compile_model,-not $$(RARELY_RUN),-O1)

$(1)/model_setup.o: $(1)/$(BOARD_MODEL)
	$$(COMPILE_MODEL_SETUP)

$(1)/board.o: hw/serial/sim/board.cpp hw/serial/sim/uart.hpp $(1)/$(BOARD_MODEL)
	$$(COMPILE_WITH_MODEL)

$(1)/curvecard-board: $(1)/board.o $(1)/model.o $(1)/model_setup.o \
		$(call sim_objects,$(VERILATOR_RUNTIME))
	$$(LINK_MODEL)
endef
$(foreach config,binary dual,\
	$(eval $(call board_model_rules,$(SERIAL)/$(config),$(call rtl_files,$(config)))))

# The packages, the rings' memory, and an echo in the cluster's place.
SERIAL_STAND_IN := $(filter %_pkg.sv %/cc_ram.sv,$(call rtl_files,binary)) \
	host-tests/serial_shell/stand_in.sv
$(eval $(call board_model_rules,$(SERIAL)/stand-in,$(SERIAL_STAND_IN)))
