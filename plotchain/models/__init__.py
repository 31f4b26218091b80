"""Who can be asked, and how: names, settings, prices and providers."""
