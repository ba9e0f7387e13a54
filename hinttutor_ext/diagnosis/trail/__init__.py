"""The trail of a value: one replay that notes what each expression is, and what can be read from that."""
