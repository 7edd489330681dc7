// Only preprocessed, to list the macros of its command line.
