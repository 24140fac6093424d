"""`play`: whoever types `soclab play` in another terminal.

That command imports `connection` for every step, so this file imports nothing.
"""
