"""A module put here without a leading underscore is a family in v1's style, which `generate` adds to v1's own."""
