"""One file a protocol. Each imports its library when it is first asked, inside the deadline."""
