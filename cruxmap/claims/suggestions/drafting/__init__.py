"""A first draft of a text's argument, by rules about how English argues. No database, no model.

`statements` cuts the prose into sentences, `wording` makes one stand alone, `salience` scores it,
`speakers` says whose it is and `relations` links them. `essay.draft` and `findings.draft` put
these together.
"""
