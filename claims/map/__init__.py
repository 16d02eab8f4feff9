"""The argument map: select what to show, lay it out, draw it."""
