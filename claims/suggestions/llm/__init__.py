"""Drafting claims and links with a language model that the user names.

The text and the model's reply are both untrusted. The model is given no tools and nothing of the
library but one piece of one text, and its reply is only ever read as claims and links to offer.
"""
