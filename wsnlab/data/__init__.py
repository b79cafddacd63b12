"""Bundled and downloaded data sets, simulators, and the reader for your own files."""
