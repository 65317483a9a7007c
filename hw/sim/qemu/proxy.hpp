// The device's end of the protocol of QEMU's x-pci-proxy-dev. Only QEMU starts an exchange.
#pragma once

#include "guest_memory.hpp"
#include "slot.hpp"

// Serves one message. False means that QEMU has gone.
bool serve_proxy_message(const Descriptor &socket, Slot &slot, GuestMemory &memory);
