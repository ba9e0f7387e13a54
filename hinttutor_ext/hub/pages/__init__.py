"""The pages that instructors and students open in a browser. They run no script and load nothing."""
