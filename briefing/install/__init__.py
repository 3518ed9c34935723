"""Wires hooks and the MCP server into the settings of each client, and proves that they work."""
