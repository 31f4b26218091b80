"""A run: plan it, obtain the replies, score them, conclude."""
