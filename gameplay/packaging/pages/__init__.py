"""Page generators: the self-contained page, the installable site and the pygbag site."""
