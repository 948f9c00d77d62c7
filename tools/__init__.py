"""The command line, the Python API and the asset kinds. Only `halfword.tools.api` is public."""

VERSION = "0.2.0"
