"""A folder of submissions, made into a hint for each and one report on the class."""
