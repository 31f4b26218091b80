"""Reports as people read them: in the terminal, as Markdown and as HTML."""
