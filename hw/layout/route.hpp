// Routes by negotiation, as McMurchie and Ebeling's PathFinder does (1995): nets may share a wire
// at first, and its price rises until only the one that needs it most is left.
#pragma once

#include "search.hpp"

namespace layout
{

// By net. A tree is empty if all of the net's sinks are dedicated.
std::vector<Tree> route(const Chip &chip, const Design &design, const Placement &placement);

} // namespace layout
