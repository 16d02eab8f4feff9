"""The texts of papers: reading files, quoting passages and following citations."""
