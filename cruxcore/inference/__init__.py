"""The local models, which are optional. Importing a module here loads none of their libraries."""
