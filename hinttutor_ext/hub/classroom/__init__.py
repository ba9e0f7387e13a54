"""A whole trial class on one machine: a real Hub, the service and the example course."""
