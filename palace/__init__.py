"""Palace. Its Python modules are private: the interface is the MCP tools, the commands and the files."""

__version__ = "1.2.0"
