"""Is this run worse than its baseline, or below a floor? `verdict.py` states what a pass rests on."""
