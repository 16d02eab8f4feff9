"""Suggested claims and links: making them, queueing them and deciding on them.

A method offers claims and links (offering.py). They wait in their own table (waiting.py), and
change no status, passage or claim until a person accepts them (deciding.py).
"""
