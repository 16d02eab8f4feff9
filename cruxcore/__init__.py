"""What the apps stand on: errors, limits, settings, text, history, jobs, sandbox and models."""

__version__ = "0.1.0"
