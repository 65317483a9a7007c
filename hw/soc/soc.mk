# The PCIe card: its headers, the simulation top, and the boards' Vivado projects.

$(addprefix $(GEN)/,curvecard_records.h curvecard_pcie.h): $(wildcard tools/generate/*.py) \
		$(wildcard $(addprefix driver/abi/curvecard_abi/*.,py toml)) | $(PYTHON_TOOLS)
	$(PYTHON) -m tools.generate $@
