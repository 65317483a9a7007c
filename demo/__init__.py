"""`make demo`: an unmodified nginx makes its ECDHE handshakes on a virtual card."""
