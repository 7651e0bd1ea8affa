"""Findings as sentences, tables, plain data and plots."""
