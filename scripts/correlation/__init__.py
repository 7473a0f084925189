"""Compares simulated times with measured ones."""
