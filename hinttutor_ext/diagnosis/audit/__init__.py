"""Tests an exercise's checks, by planting small bugs in its reference."""
