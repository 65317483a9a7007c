.PHONY: activity
activity: setup ## Count the toggles of each operation in the gates, by unit, and save them
	@+$(MAKE_AFTER_SETUP) --silent all $(GATE_SIMULATOR) $(ACTIVITY_NETLISTS)
	$(PYTHON) -m tools.activity

ACTIVITY_NETLISTS := $(GATES)/dual/netlist.json
LONG_TEST_PRODUCTS += $(ACTIVITY_NETLISTS)
