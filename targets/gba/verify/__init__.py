"""Proof on an emulated console."""
