"""Versioned state, tools, faults and the ledger. All knowledge of a SOC is in the data."""
