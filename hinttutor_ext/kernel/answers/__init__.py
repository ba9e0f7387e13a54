"""From a cell that has run to the answer that it is about, with its checks and its slice."""
