"""Draw a class's marks: the spreadsheet, the report, feedback, and the files to upload."""
