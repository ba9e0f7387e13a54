"""The service's HTTP side. Only this and the pages know tornado."""
