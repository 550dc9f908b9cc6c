"""Profiles that are generated from what the real runtimes do with probes."""
