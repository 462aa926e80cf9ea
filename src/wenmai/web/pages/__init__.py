"""Each module answers the questions of a view or two. The server imports them all."""
