"""From the bytes of a file to its values, with the line that each stands on."""
