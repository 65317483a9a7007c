"""Sets the benchmark's measurements beside routed builds, OpenSSL and the paper."""
