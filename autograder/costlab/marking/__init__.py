"""From stored judgements to marks: the class list, adjustments and lateness. No code runs here."""
