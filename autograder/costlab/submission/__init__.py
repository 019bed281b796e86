"""From a student's files to their cells, and from those to statements. Nothing is run here."""
