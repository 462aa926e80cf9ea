"""PDF: printed lines, then what each is for, then paragraphs, then one text."""
