"""The tutor as the service runs it: the same loop, with the class's exercises, rules and TAs."""
