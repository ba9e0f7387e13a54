"""What a reference solution adds: more inputs to try, and expressions to borrow."""
