"""The file formats, as frozen models, and their loader."""
