// The event loop: attends to the sockets between slices of simulation, and sleeps when idle.
#pragma once

#include "cluster.hpp"
#include "lifetime.hpp"
#include "listener.hpp"

void serve(Cluster &cluster, Listener &listener, Lifetime &lifetime);
