"""Tool maps: an agent keeps its own tools, and the lab is sent the calls that they stand for."""
