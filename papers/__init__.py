"""Citable works: their records, identifiers, catalogues and bibliographies."""
