"""Deferred fusion: pending values, the rules for when they are computed, and plans."""
