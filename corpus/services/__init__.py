"""Changes to a paper's texts, passages and stored files."""
