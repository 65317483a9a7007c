.PHONY: server-cost
server-cost: setup-servers ## Measure the servers' CPU time a handshake, with and without the card
	@+$(MAKE_AFTER_SETUP) all
	$(PYTHON) -m tools.servers.cost $(OPTIONS)
