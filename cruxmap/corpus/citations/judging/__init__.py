"""Deciding which work a citation means, and what is wrong with it. Plain functions, no Django."""
