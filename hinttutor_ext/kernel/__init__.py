"""The IPython side: magics, capture of a run, and the panel."""
