"""A whole class to try out on one machine: a real Hub, the service and the example course."""
