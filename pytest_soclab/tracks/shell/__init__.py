"""A confined shell over a folder of files, for the tracks that run commands. Not a track."""
