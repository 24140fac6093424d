"""What a world means: names, state, scope and secrets. Pure, and shared by all layers above."""
