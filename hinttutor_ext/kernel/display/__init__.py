"""What the student sees: one description, as text, as HTML and in the panel."""
