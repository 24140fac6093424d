"""Finds scenario files, loads them and checks what they refer to."""
