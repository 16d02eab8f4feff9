"""What may leave the library, in a site, a public debate or an export.

`selection.select` decides it, and names what it leaves out. `copying` puts just those rows in a
scratch database, where their statuses are worked out afresh. Pages and files are then written from
that database, so no template or format can show what was not selected.
"""
