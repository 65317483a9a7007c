# The system's OpenSSL policy would choose the client's first key share, and so who has to retry.
.PHONY: server-cost
server-cost: setup-servers ## Measure the servers' CPU time a handshake, with and without the card
	@+$(MAKE_AFTER_SETUP) all
	OPENSSL_CONF=/dev/null $(PYTHON) -m tools.servers.cost $(OPTIONS)
