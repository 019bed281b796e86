"""An assignment as a value: declared in a folder, loaded from it, and handed out."""
