"""The use cases, each written once for hooks, commands and MCP."""
