"""Decisions, peer activity and a budget, to text. Pure."""
