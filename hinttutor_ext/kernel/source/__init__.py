"""From a cell as typed to the plain Python that it needs, here and in earlier cells."""
