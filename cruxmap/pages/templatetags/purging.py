"""What a paper's page says of a purge."""

from django import template

from cruxmap.corpus import documents

register = template.Library()
register.simple_tag(documents.last_purge, name="last_purge")
