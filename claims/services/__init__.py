"""Every change to a debate, a claim or a link. Pages, the API and imports all come here."""
