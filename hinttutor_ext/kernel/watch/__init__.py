"""Watch mode: from a cell that failed to the cell that holds the answer."""
