"""The PCIe shell around the cluster. docs/pcie.md describes it."""
