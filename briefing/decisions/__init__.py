"""Files to Decision records."""
