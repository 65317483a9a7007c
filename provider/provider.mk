# The OpenSSL provider, and for the tests a client of it and a copy under each sanitizer.

PROVIDER := $(BUILD)/provider/curvecard.so
PROVIDER_SOURCES := $(wildcard provider/*.c)
PROVIDER_HEADERS := $(wildcard provider/*.h) $(LIBCURVECARD_HEADERS)
PROVIDER_VERSION := $(shell sed -n 's/^version = //p' pyproject.toml)
PROVIDER_CFLAGS = $(CFLAGS) $(LIBCURVECARD_INCLUDE) -D_GNU_SOURCE -fPIC \
	-DPROVIDER_VERSION='$(PROVIDER_VERSION)'
# nodelete: fork handlers and threads' exit handlers outlive OpenSSL's dlclose.
PROVIDER_LDFLAGS = $(LDFLAGS) -shared -Wl,-z,nodelete,--version-script=provider/exports.map

PRODUCTS += $(PROVIDER)

$(BUILD)/provider/objects/%.o: provider/%.c $(PROVIDER_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(PROVIDER_CFLAGS) -c $< -o $@

$(PROVIDER): $(PROVIDER_SOURCES:provider/%.c=$(BUILD)/provider/objects/%.o) $(LIBCURVECARD_A) \
		provider/exports.map
	$(CC) $(PROVIDER_LDFLAGS) -Wl,-z,defs $(filter-out %.map,$^) $(LIBCURVECARD_LIBS) -o $@

PROVIDER_SANITIZERS := address thread
PROVIDER_SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all
PROVIDER_SANITIZE_thread := -fsanitize=thread
PROVIDER_CLIENT_SOURCES := $(wildcard host-tests/provider/client/*.c)

TEST_PRODUCTS += $(foreach sanitizer,$(PROVIDER_SANITIZERS), \
	$(addprefix $(BUILD)/provider/$(sanitizer)/,curvecard.so client))

$(BUILD)/provider/%/curvecard.so: $(PROVIDER_SOURCES) $(LIBCURVECARD_SOURCES) $(PROVIDER_HEADERS) \
		provider/exports.map
	@mkdir -p $(@D)
	$(CC) $(PROVIDER_CFLAGS) $(PROVIDER_SANITIZE_$*) $(PROVIDER_LDFLAGS) $(filter %.c,$^) \
		$(LIBCURVECARD_LIBS) -o $@

# Not position-independent, since the sanitizers fail under wide address randomisation.
$(BUILD)/provider/%/client: $(PROVIDER_CLIENT_SOURCES) $(wildcard host-tests/provider/client/*.h)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -D_GNU_SOURCE $(PROVIDER_SANITIZE_$*) $(LDFLAGS) $(filter %.c,$^) \
		-no-pie -lssl -lcrypto -o $@
