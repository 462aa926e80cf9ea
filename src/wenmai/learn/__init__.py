"""Learning on dense or sparse matrices, whose rows are items. Nothing here knows a language."""
