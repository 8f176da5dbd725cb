"""Scan, parse, watch and write Obsidian vaults."""
