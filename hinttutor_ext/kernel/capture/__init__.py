"""Watches the kernel's own run of a cell."""
