"""Small tools that know nothing of plots or models."""
