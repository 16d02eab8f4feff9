"""Does the paper say so? An essay’s sentences, set beside the papers that they cite."""
