"""The lock store, and the rules that guard edits."""
