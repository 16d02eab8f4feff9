"""Plain-text functions: decoding, normalizing, stemming and splitting into sentences."""
