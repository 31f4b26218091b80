"""From a reply's raw text to verdicts and their causes."""
