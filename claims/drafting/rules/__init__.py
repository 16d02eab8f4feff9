"""A draft of a text's argument, by rules about how English argues. No database, no model.

`layout` finds paragraphs and sections, and `statements` their sentences. `candidates` makes each
a possible claim: `wording` words it, `faults` says whether it then reads alone, `speakers` whose it
is, `sentence_citations` what is cited for it and `salience` how much it matters. `thesis`,
`selection` and `tree` build the outline from those. Callers use `essay`, `findings` and `matching`.
"""
