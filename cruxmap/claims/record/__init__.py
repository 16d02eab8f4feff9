"""Reading the history: what happened to a record or in a debate, told in sentences."""
