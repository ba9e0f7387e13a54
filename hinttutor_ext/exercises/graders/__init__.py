"""Reads course notebooks, written for nbgrader or otter, without running anything in them."""
