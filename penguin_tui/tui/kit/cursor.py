"""Keeping a cursor in range."""

FAR = 10**9
"""A move to the very start or end."""


def within(value: int, length: int) -> int:
    return max(0, min(value, length - 1))
