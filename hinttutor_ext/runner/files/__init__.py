"""Lets student code read the real files and write to throwaway copies."""
